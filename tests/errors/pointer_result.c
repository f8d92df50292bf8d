// error: 2:6: the result uses the type 'int *', which cannot be a port
int *pointer_result(int values[4]) { return values + 1; }
