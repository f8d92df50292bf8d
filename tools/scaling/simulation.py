"""Simulations of many calls and of long arrays, and explorations of many points."""

from . import Case


def scalar(_: int) -> dict[str, str]:
    return {"f.c": "unsigned f(unsigned a, unsigned b) { return a * b + (a >> 3); }\n"}


def array(length: int) -> dict[str, str]:
    return {
        "f.c": f"void f(const unsigned a[{length}], unsigned b[{length}]) {{\n"
        f"  for (int i = 0; i < {length}; i++)\n    b[i] = a[i] * 3 + 1;\n}}\n"
    }


def testbench(calls: int) -> dict[str, str]:
    main = f"int main(void) {{\n  for (int i = 0; i < {calls}; i++)\n    f(i, i);\n}}\n"
    return scalar(calls) | {"tb.c": "unsigned f(unsigned, unsigned);\n" + main}


def products(_: int) -> dict[str, str]:
    terms = " ^ ".join(f"(x + {index}) * (y ^ {index})" for index in range(12))
    return {"f.c": f"unsigned f(unsigned x, unsigned y) {{ return {terms}; }}\n"}


CASES = [
    Case("random calls", 4_000, scalar, "sim f.c --calls {size} --simulator builtin"),
    Case("calls of a testbench", 10_000, testbench, "sim f.c --testbench tb.c"),
    Case("elements, built in", 20_000, array, "sim f.c --calls 3 --simulator builtin"),
    Case("elements, in Icarus", 1_000, array, "sim f.c --calls 3 --simulator icarus"),
    Case("points to explore", 3, products, "explore f.c --points {size}"),
]
