// error: 6:34: argument 'point' is a struct or union by value
struct Point {
  int x, y;
};

int struct_by_value(struct Point point) { return point.x + point.y; }
