"""Inputs that load the schedulers, the binder, the shell and the Verilog printer."""

import math
import random

from . import Case


def layered_graph(operations: int) -> dict[str, str]:
    """A seeded random data-flow graph, about as deep as it is wide."""
    reach = 3  # layers back that a second operand may come from
    chance = random.Random(1)
    width = math.isqrt(operations)
    lines = ["digraph layered {"]
    for node in range(operations):
        lines.append(f"  n{node} [label={chance.choice(('add', 'add', 'sub', 'mul'))}];")
        if layer := node // width:
            for source in (layer - 1, chance.randrange(max(layer - reach, 0), layer)):
                lines.append(f"  n{source * width + chance.randrange(width)} -> n{node};")
    return {"layered.dot": "\n".join([*lines, "}\n"])}


def branches(count: int) -> dict[str, str]:
    body = "".join(
        f"  if (s & {n % 31 + 1}) a[s & 63] = s + {n}; else s += a[(s + {n}) & 63];\n"
        for n in range(count)
    )
    return {"top.c": f"int top(int a[64], int s) {{\n{body}  return s;\n}}\n"}


def pipelined_loads(count: int) -> dict[str, str]:
    body = "".join(f"    s = (s ^ a[i * {2 * n + 1} & 65535]) * s + i;\n" for n in range(count))
    head = "void top(const int a[65536], int b[1024]) {\n  for (int i = 0; i < 1024; i++) {\n"
    return {"top.c": f"{head}    unsigned s = 0;\n{body}    b[i] = s;\n  }}\n}}\n"}


def axi_registers(count: int) -> dict[str, str]:
    names = [f"a{n}" for n in range(count)]
    arguments = ",\n".join(f"int {name}" for name in names)
    pragmas = "".join(f"#pragma HLS INTERFACE s_axilite port={name}\n" for name in names)
    return {"top.c": f"int top({arguments}) {{\n{pragmas}  return {' ^ '.join(names)};\n}}\n"}


def table(words: int) -> dict[str, str]:
    chance = random.Random(1)
    values = ",\n".join(str(chance.getrandbits(31)) for _ in range(words))
    return {"top.c": f"const int table[] = {{{values}}};\nint top(int i) {{ return table[i]; }}\n"}


TEXTBOOK = "build layered.dot --target textbook --units mul=8,alu=8"

CASES = [
    Case("operations under `list`", 10000, layered_graph, f"{TEXTBOOK} --scheduler list"),
    Case(
        "operations under `force-directed`",
        5000,
        layered_graph,
        f"{TEXTBOOK} --scheduler force-directed",
    ),
    Case("branches under `path-based`", 100, branches, "build top.c --scheduler path-based"),
    Case("loads in a pipelined loop", 100, pipelined_loads, "build top.c"),
    Case("AXI4-Lite registers", 200, axi_registers, "build top.c"),
    Case("words of a ROM", 20000, table, "build top.c"),
]
