// Every way in which the processor passes floats, until its registers run out.
typedef struct {
  float x, y;
} Pair;
typedef struct {
  float v[3];
} Triple;
typedef struct {
  double weight;
  short count;
} Mixed;
typedef struct {
  double first, second;
} Doubles;

Triple float_structs_by_value(Pair a, Triple b, Mixed c, _Complex float d, float e, Doubles f,
                              Pair g, double h, Mixed *out, Doubles list[2]) {
  out->weight = c.count & 1 ? h : c.weight;
  list[1] = (Doubles){f.second, f.first};
  return (Triple){{c.count & 2 ? a.y : g.x, c.count & 4 ? b.v[2] : e, a.x + __imag__ d}};
}
