"""Pictures and reports."""

import json

from . import Case
from .hardware import layered_graph


def branches(count: int) -> dict[str, str]:
    lines = [
        f"if (a[{index % 64}] > x) x = x * {2 * index + 3} + y; else a[y & 63] = y ^= x;"
        for index in range(count)
    ]
    body = "\n".join(lines)
    return {"branches.c": f"int top(int a[64], int x, int y) {{\n{body}\nreturn x;\n}}\n"}


def reports(count: int) -> dict[str, str]:
    return {
        f"{index}.json": json.dumps({"clock_ns": 10, "latency": {"min": index}, "area": {"lut": 9}})
        for index in range(count)
    }


CASES = [
    Case("branches, as a `cdfg`", 300, branches, "graph branches.c --kind cdfg --open all"),
    Case("branches, as a sliced `dfg`", 300, branches, "graph branches.c --slice return"),
    Case("branches, as a `steer` graph", 100, branches, "graph branches.c --kind steer"),
    Case("operations, as a `schedule`", 1000, layered_graph, "graph layered.dot --kind schedule"),
    Case("operations, as a `datapath`", 1000, layered_graph, "graph layered.dot --kind datapath"),
    Case("saved reports", 100, reports, "compare ."),
]
