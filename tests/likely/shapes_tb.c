// Calls the function TOP of shapes.c.
#include "shapes.c"

#include <string.h>

#define QUOTE(name) #name
#define NAME_OF(name) QUOTE(name)

static int is(const char *names) { return strstr(names, " " NAME_OF(TOP) " ") != NULL; }

static int draw_argument(void) {
  if (is(" two_trees "))
    return 9;
  if (is(" tree summed_tree "))
    return draw_shallow(0);
  return is(" early_exit endless ") ? draw_geometric(fraction(0), 0.7) : draw(0);
}

int main(void) {
  for (int call = 0; call < (is(" two_trees ") ? 1 : CALLS); call++) {
    int a[64], n = draw_argument();
    for (int i = 0; i < 64; i++)
      a[i] = i;
    for (int i = 0; is(" nest unrolled_nest shared_calls ") && i <= n; i++)
      a[(i + 63) & 63] = draw(1);
#ifdef CHOOSES
    TOP(a, n, (int)(100 * fraction(2)));
#else
    TOP(a, n);
#endif
  }
  return 0;
}
