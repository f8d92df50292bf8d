// error: 2:26: floating point is not supported yet
int float_argument(float x) { return x > 0; }
