#include "sim/verdict.h"

#include "sim/bench.h"
#include "support/number.h"

#include <stdlib.h>
#include <string.h>

const char *find_verdict(const char *output) {
  const char *failure = strstr(output, "FAIL: ");
  return failure ? failure : strstr(output, "PASS: ");
}

Difference read_failure(const char *verdict, const Interface *interface, uint32_t call_count) {
  static const char opening[] = "FAIL: call ";
  Difference failure = {.text = verdict, .call = call_count - 1};
  if (strncmp(verdict, opening, strlen(opening)) != 0)
    return failure;
  char *rest;
  uint64_t call = strtoull(verdict + strlen(opening), &rest, 10);
  failure.call = (uint32_t)MIN(MAX(call, 1), call_count) - 1;
  const char *name = rest + strspn(rest, ": ");
  size_t length = strcspn(name, "[. ");
  for (uint32_t i = 0; i <= interface->arguments.count && strstr(name, ", expected "); i++) {
    const char *port =
        i < interface->arguments.count ? interface->arguments.items[i].port : RESULT_NAME;
    if (strlen(port) == length && strncmp(port, name, length) == 0) {
      failure.is_in_word = true;
      failure.word =
          (OutputWord){i, name[length] == '[' ? strtoull(name + length + 1, NULL, 10) : 0};
    }
  }
  return failure;
}
