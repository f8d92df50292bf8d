// A FIR filter as a C++ template, on a fixed-point class.
#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>

namespace dsp {

template <int FractionBits> class Fixed {
public:
  constexpr explicit Fixed(std::int32_t raw = 0) : raw_(raw) {}
  constexpr Fixed operator+(Fixed other) const { return Fixed(raw_ + other.raw_); }
  constexpr Fixed operator*(std::int16_t sample) const { return Fixed(raw_ * sample); }
  constexpr std::int16_t rounded() const {
    std::int32_t whole = (raw_ + (1 << (FractionBits - 1))) >> FractionBits;
    return std::clamp<std::int32_t>(whole, INT16_MIN, INT16_MAX);
  }

private:
  std::int32_t raw_;
};

// Returns the largest output.
template <std::size_t Length, int... Taps>
std::int16_t filter(const std::array<std::int16_t, Length + sizeof...(Taps) - 1> &samples,
                    std::array<std::int16_t, Length> &filtered) {
  using Weight = Fixed<8>;
  static constexpr std::array weights{Weight(Taps)...};
  std::int16_t peak = INT16_MIN;
  auto window = samples.begin();
  for (auto &output : filtered) {
    output = std::inner_product(weights.begin(), weights.end(), window++, Weight()).rounded();
    peak = std::max(peak, output);
  }
  return peak;
}

// The instance that becomes hardware.
template std::int16_t filter<32, -16, 64, 192, 64, -16>(const std::array<std::int16_t, 36> &,
                                                        std::array<std::int16_t, 32> &);

} // namespace dsp
