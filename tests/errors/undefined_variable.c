// error: 4:40: 'table' is used but not defined
extern int table[];

int undefined_variable(int x) { return table[x]; }
