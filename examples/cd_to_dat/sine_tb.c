// Plays sines into the converter, and checks that each comes out as the same sine at 48 kHz.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <weft/stream.h>

typedef WEFT_STREAM(int16_t) Samples;

void cd_to_dat(Samples *cd, Samples *dat);

enum { IN = 147, OUT = 160, CALLS = 3, AMPLITUDE = 30000 };

// Half the length of each stage's filter, at the rate at which it runs, in seconds.
static const double delay = 55.5 / 88200 + 23.5 / 352800 + 39.5 / 588000 + 23.5 / 336000;

static double sine(double hertz, double seconds) {
  return AMPLITUDE * sin(2 * M_PI * hertz * seconds);
}

// How far the error lies below the sine, in dB. The filters fill during the first call.
static double play(double hertz) {
  Samples cd = {0}, dat = {0};
  double signal = 0, error = 0;
  for (int call = 0; call < CALLS; call++) {
    for (int n = call * IN; n < (call + 1) * IN; n++)
      weft_write(&cd, (int16_t)lround(sine(hertz, n / 44100.0)));
    cd_to_dat(&cd, &dat);
  }
  for (int n = 0; n < CALLS * OUT; n++) {
    double ideal = sine(hertz, (n / 48000.0) - delay), difference = weft_read(&dat) - ideal;
    signal += n < OUT ? 0 : ideal * ideal;
    error += n < OUT ? 0 : difference * difference;
  }
  weft_free(&cd);
  weft_free(&dat);
  return 10 * log10(signal / error);
}

int main(void) {
  const double tones[] = {1000, 19000};
  int failures = 0;
  for (int index = 0; index < 2; index++) {
    double decibels = play(tones[index]);
    printf("%.0f Hz: the error is %.1f dB below the sine\n", tones[index], decibels);
    failures += decibels < 70;
  }
  return failures;
}
