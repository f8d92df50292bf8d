"""Prints coefficients.h: a Kaiser-windowed low-pass filter for each stage, in Q15.

Each passes up to 20 kHz and is designed for 80 dB in its stop band. The first stops from 24.1 kHz,
where the image of 20 kHz lies. After it the signal ends there, so the others can fall slowly.
"""

import math
import textwrap

PASS_KHZ = 20.0
BETA = 0.1102 * (80 - 8.7)
ONE = 1 << 15
# name, input rate in kHz, up, down, start of the stop band in kHz, taps of a phase
STAGES = [
    ("a", 44.1, 2, 1, 24.1, 56),
    ("b", 88.2, 4, 3, 64.1, 12),
    ("c", 117.6, 5, 7, 59.9, 16),
    ("d", 84.0, 4, 7, 59.9, 12),
]


def bessel_i0(x: float) -> float:
    return sum(((x / 2) ** k / math.factorial(k)) ** 2 for k in range(30))


def low_pass(length: int, cutoff: float) -> list[float]:
    """Of an even length, and without its scale. The cutoff is a fraction of the sample rate."""
    middle = (length - 1) / 2
    return [
        math.sin(2 * math.pi * cutoff * t) / t * bessel_i0(BETA * math.sqrt(1 - (t / middle) ** 2))
        for t in (n - middle for n in range(length))
    ]


print("// Written by design_filters.py.\n#include <stdint.h>")
for name, rate, up, down, stop, taps in STAGES:
    response = low_pass(up * taps, (PASS_KHZ + stop) / 2 / (rate * up))
    scale = ONE * up / sum(response)
    print(f"\nenum {{ TAPS_{name.upper()} = {taps} }};")
    print(f"static const int16_t rows_{name}[{up} * TAPS_{name.upper()}] = {{")
    for output in range(up):
        row = [round(scale * tap) for tap in response[output * down % up :: up]]
        assert all(-ONE <= tap < ONE for tap in row)
        text = " ".join(f"{tap}," for tap in row)
        print(textwrap.fill(text, 100, initial_indent=4 * " ", subsequent_indent=4 * " "))
    print("};")
