// x86-64 passes a struct of two or three floats between functions in vectors.
typedef struct { float x, y; } Point;
typedef struct { float x, y, z; } Vector;
typedef struct { double weight; int count; } Tally;

static const Point corners[3] = {{0.5f, -1.25f}, {3e-40f, 7.0f}, {-0.0f, 1e30f}};

static Point pick(Point a, Point b, int which) { return which ? a : (Point){b.y, a.x + b.x}; }
static Vector lift(Point p, float z) { return (Vector){p.y, p.x, z}; }
static Tally count(Tally tally, Vector v) { return (Tally){tally.weight + v.x - v.z, tally.count + (v.y > 0)}; }

double float_structs(const float in[4], unsigned char choice) {
  static Point last[2] = {{1.0f, 2.0f}};
  Tally tally = {0.1, 0};
  for (int i = 0; i < 3; i++) {
    Point p = pick(last[choice >> i & 1], corners[i], choice >> (i + 4) & 1);
    tally = count(tally, lift(p, in[i]));
    last[i & 1] = p;
  }
  return tally.count & 1 ? tally.weight : -tally.weight;
}
