// Calls the template's instance by its plain name. A reference is passed as a pointer.
#include <stdint.h>

int16_t filter(const int16_t samples[36], int16_t filtered[32]);

int main(void) {
  int16_t samples[36] = {[10] = 256}, filtered[32];
  if (filter(samples, filtered) != 192 || filtered[6] != -16 || filtered[7] != 64)
    return 1;
  for (int i = 0; i < 36; i++)
    samples[i] = i < 18 ? INT16_MIN : INT16_MAX;
  return filter(samples, filtered) != INT16_MAX;
}
