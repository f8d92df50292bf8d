#!/usr/bin/env python3
"""Prints a seeded random data-flow graph in layers, about as deep as it is wide."""

import argparse
import math
import random
from collections.abc import Iterator

LABELS = ("add", "add", "sub", "mul")
REACH = 3  # layers back that a second operand may come from


def lines(operations: int, seed: int) -> Iterator[str]:
    chance = random.Random(seed)
    width = math.isqrt(operations)
    yield "digraph layered {"
    for node in range(operations):
        yield f"  n{node} [label={chance.choice(LABELS)}];"
        layer = node // width
        if layer:
            for source in (layer - 1, chance.randrange(max(layer - REACH, 0), layer)):
                yield f"  n{source * width + chance.randrange(width)} -> n{node};"
    yield "}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("operations", type=int)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print("\n".join(lines(options.operations, options.seed)))


if __name__ == "__main__":
    main()
