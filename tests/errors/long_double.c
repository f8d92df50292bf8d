// error: 2:39: this floating-point type is not supported
int long_double(int x) { return (int)(x * 0.7L); }
