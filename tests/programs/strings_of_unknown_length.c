// options: --calls 20
// Only the library's functions touch these arrays, and so tell how long they are.
#include <string.h>

int strings_of_unknown_length(const char *first, const char *second, const char *third, char *copy) {
  strncpy(copy, third, 9);
  return strcmp(first, second) + 1000 * strlen(first);
}
