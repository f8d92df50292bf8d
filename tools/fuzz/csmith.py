"""Csmith's programs, with a top function that returns the checksum of their variables."""

import re
import subprocess
from pathlib import Path
from random import Random

INCLUDE_DIRECTORY = "/usr/include/csmith"

# Takes the place of csmith.h, whose table-driven checksum would be most of the design.
PRELUDE = """#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include "random_inc.h"
static uint64_t checksum;
#define transparent_crc(value, name, shown) (checksum = (checksum << 1 | checksum >> 63) + (value))
#define platform_main_begin()
#define crc32_gentab()
#define platform_main_end(value, shown) return checksum
"""


def generate_csmith(random: Random, directory: Path) -> str:
    options = ["--seed", str(random.getrandbits(31)), "--no-argc", "--concise"]
    if random.random() < 0.8:  # small programs find more for their time
        options += ["--max-funcs", str(random.randint(1, 4)), "--max-array-dim", "2"]
        options += ["--max-block-depth", str(random.randint(2, 4)), "--max-array-len-per-dim", "6"]
        options += ["--no-pointers"] * (random.random() < 0.5)
    # Csmith leaves a file in its working directory.
    source = subprocess.run(
        ["csmith", *options], cwd=directory, capture_output=True, text=True, check=True
    ).stdout
    source = source.replace('#include "csmith.h"\n', PRELUDE)
    return re.sub(r"int main \(void\)", "uint64_t top(void)", source)
