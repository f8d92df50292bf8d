"""Static actor networks, with code and without."""

import math
import random

from . import Case

ACTORS = """
int step(int x) { return 3 * x + 1; }
int add(int a, int b) { return a + b; }
"""
STREAMS = 'source="actors.c"; x [label=input]; y [label=output];'


def random_rates(actors: int) -> dict[str, str]:
    """Three arcs an actor, of which one in ten leads back with an iteration's tokens."""
    generator = random.Random(1)
    firings = [generator.choice([1, 2, 3, 4, 6, 12]) for _ in range(actors)]
    lines = []
    for later in range(1, actors):
        for _ in range(3):
            earlier = generator.randrange(max(0, later - 20), later)
            tokens = math.lcm(firings[earlier], firings[later])
            goes_back = generator.random() < 0.1
            tail, head = (later, earlier) if goes_back else (earlier, later)
            lines.append(
                f"n{tail} -> n{head} [produce={tokens // firings[tail]}, "
                f"consume={tokens // firings[head]}, delay={tokens * goes_back}];\n"
            )
    return {"net.dot": f"digraph {{\n{''.join(lines)}}}\n"}


def tight_cycle(rate: int) -> dict[str, str]:
    arcs = (
        f"A -> B [produce={rate}, consume={rate - 1}];"
        f"B -> A [produce={rate - 1}, consume={rate}, delay={2 * rate}];"
    )
    return {"net.dot": f"digraph {{ {arcs} }}\n"}


def chain(actors: int) -> dict[str, str]:
    nodes = "".join(f"a{index} [function=step];\n" for index in range(actors))
    path = " -> ".join(f"a{index}" for index in range(actors))
    return {"net.dot": f"digraph {{ {STREAMS}\n{nodes}x -> {path} -> y }}\n", "actors.c": ACTORS}


def delay_line(tokens: int) -> dict[str, str]:
    arcs = f"x -> sum -> y; sum -> sum [delay={tokens}, init=7]"
    return {"net.dot": f"digraph {{ {STREAMS} sum [function=add]; {arcs} }}\n", "actors.c": ACTORS}


CASES = [
    Case("actors without code", 500, random_rates, "build net.dot"),
    Case("rates on a cycle", 20000, tight_cycle, "build net.dot"),
    Case("concurrent actors", 30, chain, "build net.dot"),
    Case("actors on one datapath", 30, chain, "build net.dot --optimize area"),
    Case("initial tokens", 10000, delay_line, "build net.dot"),
]
