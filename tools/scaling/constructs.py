"""Networks with dynamic constructs, and their schedules on several processors."""

from . import Case

ACTORS = """
unsigned work(unsigned x) {
  for (int round = 0; round < 20; round++)
    x = x * 5 + (x >> 3);
  return x;
}
unsigned add(unsigned a, unsigned b) { return a + b; }
"""


def network(lines: list[str]) -> dict[str, str]:
    head = 'source="actors.c"; count [label=input]; x [label=input]; y [label=output];'
    return {"net.dot": "\n".join(["digraph {", head, *lines, "}\n"]), "actors.c": ACTORS}


def loop(index: int) -> str:
    return (
        f'open{index} [function=Repeater, distribution="uniform(1,100)"];'
        f"close{index} [function=SumOfN]; work{index} [function=work];"
        f"count -> open{index}:control; count -> close{index}:control;"
        f"open{index} -> work{index} -> close{index};"
    )


def loops_in_a_row(count: int) -> dict[str, str]:
    joints = [f"close{index - 1} -> open{index};" for index in range(1, count)]
    return network([*map(loop, range(count)), *joints, f"x -> open0; close{count - 1} -> y;"])


def one_loop(_: int) -> dict[str, str]:
    return loops_in_a_row(1)


def branches(count: int) -> dict[str, str]:
    border = (
        "part [function=Case]; meet [function=EndCase];"
        "count -> part:control; count -> meet:control; x -> part; meet -> y;"
    )
    ways = [f"w{way} [function=work]; part:{way} -> w{way} -> meet:{way};" for way in range(count)]
    return network([border, *ways])


def side_by_side(count: int) -> dict[str, str]:
    lines = [
        f"w{index} [function=work]; s{index} [function=add]; x -> w{index} -> s{index};"
        f"{f's{index - 1}' if index else 'count'} -> s{index};"
        for index in range(count)
    ]
    return network([*lines, f"s{count - 1} -> y;"])


CASES = [
    Case("constructs", 3, loops_in_a_row, "build net.dot --processors 2"),
    Case("branches of a case", 8, branches, "build net.dot --processors 2"),
    Case("processors", 6, one_loop, "build net.dot --processors {size}"),
    Case("actors on processors", 8, side_by_side, "build net.dot --processors 4"),
]
