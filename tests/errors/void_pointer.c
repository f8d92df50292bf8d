// error: 2:24: argument 'data' uses the type 'void', which cannot be a port
int void_pointer(void *data) { return *(int *)data; }
