"""C functions that grow in each of the ways that the passes and the search must follow."""

from collections.abc import Callable

from . import Case


def loops(count: int) -> str:
    each = "for (int i = 0; i < 64; i++) a[i] = (a[i] ^ {0}) + b[(i + {0}) & 63];\n"
    body = "".join(each.format(number) for number in range(1, count + 1))
    return f"void top(int a[64], const int b[64]) {{\n{body}}}\n"


def nest(depth: int) -> str:
    each = "for (int i{0} = 0; i{0} < n; i{0}++) {{ sum += a[i{0}];\n"
    body = "".join(each.format(level) for level in range(depth)) + "}" * depth
    return f"int top(const int a[64], int n) {{\nint sum = 0;\n{body}\nreturn sum;\n}}\n"


def branches(count: int) -> str:
    each = "if (x & {1}) {{ a[{0} & 63] = x; x += a[(x + {0}) & 63]; }} else x ^= 77 * {0};\n"
    body = "".join(each.format(number, 1 << number % 30) for number in range(count))
    return f"int top(int a[64], int x) {{\n{body}return x;\n}}\n"


def accesses(count: int) -> str:
    body = "".join(f"a[i + {k}] += a[i + {(7 * k + 3) % count}];\n" for k in range(count // 3))
    return f"void top(int a[{count + 1024}]) {{\nfor (int i = 0; i < 1024; i++) {{\n{body}}}\n}}\n"


def arrays(count: int) -> str:
    each = "static int t{0}[64]; x += t{0}[3 * i & 63]; t{0}[i] = a[i] ^ x;\n"
    body = "".join(each.format(number) for number in range(count))
    loop = f"for (int i = 0; i < 64; i++) {{\n{body}}}"
    return f"int top(const int a[64], int x) {{\n{loop}\nreturn x;\n}}\n"


def statements(count: int) -> str:
    each = "x += (y >> {1}) ^ {0};\ny ^= x + (x << {1});\n"
    body = "".join(each.format(number, number % 7 + 1) for number in range(count // 2))
    return f"unsigned top(unsigned x, unsigned y) {{\n{body}return x + y;\n}}\n"


def case(name: str, size: int, text: Callable[[int], str]) -> Case:
    return Case(name, size, lambda count: {"top.c": text(count)}, "build top.c")


CASES = [
    case("loops in a function", 30, loops),
    case("loops in one nest", 8, nest),
    case("branches in a row", 100, branches),
    case("accesses of one array in a loop", 60, accesses),
    case("arrays in a loop", 100, arrays),
    case("statements in a row", 200, statements),
]
