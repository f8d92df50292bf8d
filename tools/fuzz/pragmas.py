"""Random pragmas for loops. None is a promise, so the program must mean the same with them."""

import re
from random import Random

LOOP_HEAD = re.compile(r"\s*(for \(|while \(|do\b).*\{$")


def draw_pragmas(random: Random) -> list[str]:
    most = random.randint(1, 40)
    operation = random.choice(["mul", "mul", "add", "icmp", "sdiv", "fadd"])
    choices = [
        (0.35, ["PIPELINE", "PIPELINE", "PIPELINE off", f"PIPELINE II={random.randint(1, 5)}"]),
        (0.4, ["UNROLL", "UNROLL off", *[f"UNROLL factor={random.randint(2, 5)}"] * 3]),
        (0.15, ["LOOP_FLATTEN", "LOOP_FLATTEN", "LOOP_FLATTEN off"]),
        (0.15, [f"LOOP_TRIPCOUNT min={random.randint(0, most)} max={most}"]),
        (0.1, [f"ALLOCATION operation instances={operation} limit={random.randint(1, 2)}"]),
    ]
    return [
        f"#pragma HLS {random.choice(texts)}"
        for chance, texts in choices
        if random.random() < chance
    ]


def add_pragmas(source: str, random: Random) -> str:
    lines = []
    for line in source.splitlines():
        lines.append(line)
        if LOOP_HEAD.match(line):
            lines += draw_pragmas(random)
    return "\n".join(lines) + "\n"
