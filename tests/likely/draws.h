// Counts and choices for the testbenches. Each stream spreads its fractions evenly, so that a few
// hundred calls have the mean of the law. GEOMETRIC, UNIFORM or TABLE chooses the law.
#if defined(GEOMETRIC)
#define LAW geometric(0.7)
#define SHALLOW_LAW geometric(0.25)
#elif defined(UNIFORM)
#define LAW uniform(1, 10)
#define SHALLOW_LAW uniform(1, 4)
#else
#define LAW table(counts.txt)
#define SHALLOW_LAW list(0 : 0.5, 2 : 0.3, 5 : 0.2)
#endif

enum { CALLS = 1000 };

static double fraction(int stream) {
  static const double steps[] = {0.6180339887, 0.4142135624, 0.7320508076};
  static double last[3];
  last[stream] += steps[stream];
  return last[stream] -= last[stream] >= 1;
}

static inline int draw_geometric(double fraction, double continuing) {
  int count = 0;
  for (double above = continuing; fraction < above; above *= continuing)
    count++;
  return count;
}

static inline int draw(int stream) {
  double u = fraction(stream);
#if defined(GEOMETRIC)
  return draw_geometric(u, 0.7);
#elif defined(UNIFORM)
  return 1 + (int)(10 * u);
#else
  return u < 0.2 ? 0 : u < 0.7 ? 1 : u < 0.9 ? 5 : 30;
#endif
}

static inline int draw_shallow(int stream) {
  double u = fraction(stream);
#if defined(GEOMETRIC)
  return draw_geometric(u, 0.25);
#elif defined(UNIFORM)
  return 1 + (int)(4 * u);
#else
  return u < 0.5 ? 0 : u < 0.8 ? 2 : 5;
#endif
}
