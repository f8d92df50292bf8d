// A program's own function wins over the library's of the same name.
static double exp(double x) { return 1 + x; }

double float_own_function(double x) { return exp(x); }
