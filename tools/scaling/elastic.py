"""Long functions as elastic circuits."""

from . import Case

COMMAND = "build top.c --style elastic"


def function(body: str) -> dict[str, str]:
    return {"top.c": f"int top(int a[256], int n, int s) {{\n{body}  return s;\n}}\n"}


def loops_in_a_row(count: int) -> dict[str, str]:
    loop = "  for (int i = 0; i < n; i++) {{ s += a[(i + {0}) & 255]; a[s & 255] = i; }}\n"
    return function("".join(map(loop.format, range(count))))


def long_body(statements: int) -> dict[str, str]:
    lines = "".join(f"    s = (s ^ i + {line}) + (s >> 3);\n" for line in range(statements))
    return function(f"  for (int i = 0; i < n; i++) {{\n{lines}  }}\n")


def slow_branches(count: int) -> dict[str, str]:
    lines = "".join(f"    if (s % 64 == {line % 64}) s /= i + {line};\n" for line in range(count))
    return function(f"  for (int i = 1; i < n; i++) {{\n    s += a[i];\n{lines}  }}\n")


def accesses(count: int) -> dict[str, str]:
    lines = "".join(
        f"    a[(s + {line}) & 255] = s += a[(i ^ s) & 255];\n" for line in range(count)
    )
    return function(f"  for (int i = 0; i < n; i++) {{\n{lines}  }}\n")


CASES = [
    Case("loops of an elastic circuit", 20, loops_in_a_row, COMMAND),
    Case("operations of an elastic loop", 200, long_body, COMMAND),
    Case("branches of an elastic loop", 20, slow_branches, COMMAND),
    Case("accesses of an elastic loop", 50, accesses, COMMAND),
]
