// error: 4:40: 'elsewhere' is called but not defined
int elsewhere(int x);

int undefined_function(int x) { return elsewhere(x); }
