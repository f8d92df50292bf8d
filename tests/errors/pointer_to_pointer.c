// error: 2:30: argument 'rows' uses the type 'int *', which cannot be a port
int pointer_to_pointer(int **rows) { return rows[1][2]; }
