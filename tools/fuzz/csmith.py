"""Csmith's programs, written with its default options and left as they are."""

import subprocess
from pathlib import Path

INCLUDE_DIRECTORY = "/usr/include/csmith"
NATIVE_SECONDS = 1

# With Csmith's own CRC, most of a design and of its time is eight lookups for each variable.
CHEAP_CHECKSUM = """#include "csmith.h"
static void mix(uint64_t v) {
  crc32_context = (crc32_context << 1 | crc32_context >> 31) + v + (v >> 32) * 3;
}
#define transparent_crc(value, name, shown) mix(value)
#define crc32_gentab()
"""
# Csmith's main prints the checksum, and hardware prints nothing.
BEFORE = "#define main csmith_main\n"
AFTER = """#undef main
int main(void) { csmith_main(1, 0); return (int)crc32_context; }
"""


def generate_csmith(seed: int, has_own_crc: bool, directory: Path) -> str:
    # Csmith leaves a file in its working directory.
    program = subprocess.run(
        ["csmith", "--seed", str(seed)], cwd=directory, capture_output=True, text=True, check=True
    ).stdout
    return ("" if has_own_crc else CHEAP_CHECKSUM) + BEFORE + program + AFTER


def ends_natively(source: Path) -> bool:
    """Within a second of processor time, so that a busy machine skips no more than an idle one."""
    program = source.with_suffix("")
    compiler = ["cc", "-w", "-I", INCLUDE_DIRECTORY, str(source), "-o", str(program)]
    if subprocess.run(compiler, capture_output=True, check=False).returncode:
        return False  # which only a step of the reducer leads to
    limited = ["prlimit", f"--cpu={NATIVE_SECONDS}", "--core=0", str(program)]
    return subprocess.run(limited, capture_output=True, check=False).returncode >= 0
