// error: 2:46: division of complex numbers is not supported
double complex_division(double x) { return 1 / __builtin_complex(x, x); }
