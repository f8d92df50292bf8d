// error: 2:29: expected ';' after return statement
int syntax(int x) { return x }
