// error: 2:40: floating point is not supported yet
int float_inside(int x) { return (int)(x * 0.7); }
