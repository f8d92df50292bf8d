// A testbench of two processes that wait until they are stopped.
#include <stdio.h>
#include <unistd.h>

int same(int x) { return x; }

#ifndef __SYNTHESIS__
int main(void) {
  pid_t child = fork();
  if (child > 0) {
    printf("waiting %d %d\n", getpid(), child);
    fflush(stdout);
  }
  return pause();
}
#endif
