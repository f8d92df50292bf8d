/* Folds the samples above a threshold into a running figure. Few are, and only those take the
   floating-point multiplication and addition that the next one must wait for. */
#include <stdint.h>

float outliers(const float samples[1024], float threshold) {
  float level = 0;
  for (int i = 0; i < 1024; i++)
    if (samples[i] > threshold)
      level = level * 0.75f + samples[i];
  return level;
}
