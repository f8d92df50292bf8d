// error: 2:62: this may write to 'values', which is declared const
void const_written(const int values[4]) { ((int *)values)[1] = 0; }
