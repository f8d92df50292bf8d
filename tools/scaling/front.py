"""C and DOT that grow in the ways that the front end has to follow."""

from collections.abc import Callable

from . import Case


def lines(count: int, line: Callable[[int], str]) -> str:
    return "".join(line(index) + "\n" for index in range(count))


def top(body: str, before: str = "") -> dict[str, str]:
    return {"top.c": f"{before}unsigned top(unsigned a, unsigned b) {{\n{body}return a ^ b; }}\n"}


def statements(count: int) -> dict[str, str]:
    return top(lines(count, lambda i: f"if (a >> {i % 31} & 1) b += {i}; else a ^= b;"))


def functions(count: int) -> dict[str, str]:
    helpers = lines(
        count,
        lambda i: (
            f"static unsigned f{i}(unsigned a) {{\n#pragma HLS INLINE\n"
            f"return (a ^ {i}) + (a >> {i % 31 + 1}); }}"
        ),
    )
    return top(lines(count, lambda i: f"a = f{i}(a);"), helpers)


def arguments(count: int) -> dict[str, str]:
    parameters = lines(count, lambda i: f", const unsigned a{i}[8]")
    terms = lines(count, lambda i: f"^ a{i}[i]")
    return {"top.c": f"unsigned top(int i{parameters}) {{ return 0 {terms}; }}\n"}


def table(count: int) -> dict[str, str]:
    words = lines(count, lambda i: f"{i * 2654435761 % 2**32},")
    return top(f"a = words[a % {count}];", f"static const unsigned words[] = {{{words}}};\n")


def switch(count: int) -> dict[str, str]:
    cases = lines(count, lambda i: f"case {3 * i}: b = b >> {i % 31} ^ {77 * i}; break;")
    return top(f"switch (a) {{\n{cases}}}\n")


def graph(count: int) -> dict[str, str]:
    labels = ["add", "xor", "sub"]
    nodes = lines(
        count,
        lambda i: f"n{i + 1} [label={labels[i % 3]}]; n{i} -> n{i + 1}; n{i // 2} -> n{i + 1}",
    )
    return {"top.dot": f"digraph {{ n0 [label=input]\n{nodes}y [label=output]; n{count} -> y }}\n"}


CASES = [
    Case("branches in a function", 100, statements, "build top.c"),
    Case("functions, each with a pragma", 200, functions, "build top.c"),
    Case("array arguments", 100, arguments, "build top.c"),
    Case("words of a table", 10_000, table, "build top.c"),
    Case("cases of a switch", 100, switch, "build top.c"),
    Case("nodes of a data-flow graph", 2000, graph, "build top.dot"),
]
