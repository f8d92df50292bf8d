// error: 2:32: this floating-point type is not supported
int half_float(int x) { return (_Float16)x / 3; }
