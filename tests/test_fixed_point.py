"""include/weft/fixed.h against exact arithmetic, natively and in hardware."""

import json
import math
import random
from dataclasses import dataclass
from fractions import Fraction

import pytest

HALF = Fraction(1, 2)
ROUNDINGS = {
    "TRUNCATE": math.floor,
    "TOWARD_ZERO": math.trunc,
    "HALF_UP": lambda x: math.floor(x + HALF),
    "HALF_DOWN": lambda x: math.ceil(x - HALF),
    "HALF_TOWARD_ZERO": lambda x: math.ceil(x - HALF) if x > 0 else math.floor(x + HALF),
    "HALF_AWAY": lambda x: math.floor(x + HALF) if x > 0 else math.ceil(x - HALF),
    "HALF_EVEN": round,
}
OVERFLOWS = ["WRAP", "SATURATE", "SATURATE_SYMMETRIC", "SATURATE_TO_ZERO"]
STRICT = ["-std=c11", "-Wall", "-Wextra", "-Werror"]


@dataclass(frozen=True)
class Format:
    bits: int
    fraction: int
    is_signed: bool
    rounding: str = "TRUNCATE"
    overflow: str = "WRAP"

    def __str__(self):
        modes = f"WEFT_{self.rounding} | WEFT_{self.overflow}"
        return f"WEFT_{'' if self.is_signed else 'U'}FIXED({self.bits}, {self.fraction}, {modes})"

    @property
    def whole(self):
        return self.bits - self.is_signed - self.fraction

    @property
    def most(self):
        return 2 ** (self.bits - self.is_signed) - 1

    @property
    def least(self):
        return -self.most - (self.overflow != "SATURATE_SYMMETRIC") if self.is_signed else 0

    def wrap(self, raw):
        offset = (self.most + 1) * self.is_signed
        return (raw + offset) % 2**self.bits - offset

    def value(self, raw):
        return Fraction(self.wrap(raw), 2**self.fraction)

    def fit(self, value):
        raw = ROUNDINGS[self.rounding](value * 2**self.fraction)
        if self.overflow == "WRAP" or self.least <= raw <= self.most:
            return self.wrap(raw)
        return 0 if self.overflow == "SATURATE_TO_ZERO" else min(max(raw, self.least), self.most)

    def quotient(self, left, right):
        if right:
            return self.fit(left / right)
        return self.most if left > 0 else self.least if left < 0 else 0


# What each operation gives as a raw value, from the result's format and the operands' values.
OPERATIONS = {
    "weft_add(R, a, b).raw": lambda r, a, b, c: r.fit(a + b),
    "weft_sub(R, a, b).raw": lambda r, a, b, c: r.fit(a - b),
    "weft_mul(R, a, b).raw": lambda r, a, b, c: r.fit(a * b),
    "weft_mac(R, c, a, b).raw": lambda r, a, b, c: r.fit(c + a * b),
    "weft_div(R, a, b).raw": lambda r, a, b, c: r.quotient(a, b),
    "weft_convert(R, a).raw": lambda r, a, b, c: r.fit(a),
    "weft_compare(a, b)": lambda r, a, b, c: (a > b) - (a < b),
    "weft_to_int(a)": lambda r, a, b, c: math.trunc(a),
    "weft_from_int(R, weft_to_int(a)).raw": lambda r, a, b, c: r.fit(math.trunc(a)),
    "weft_from_double(R, weft_to_double(a)).raw": lambda r, a, b, c: r.fit(Fraction(float(a))),
}


def exact_digits(operation, r, a, b, c):
    """As docs/fixed-point.md counts them."""
    if "mac" in operation:
        return max(c.whole, a.whole + b.whole) + max(c.fraction, a.fraction + b.fraction)
    if "div" in operation:
        return max(a.whole, b.whole - r.fraction) + max(a.fraction, b.fraction + r.fraction)
    if any(name in operation for name in ("add", "sub", "compare")):
        return max(a.whole, b.whole) + max(a.fraction, b.fraction)
    return 0


def random_format(generator):
    bits = generator.choice([1, 2, 3, 5, 8, 12, 16, 31, 32, 33, 62, 63, 64, 64])
    fraction = generator.choice([0, bits // 2, bits - 1, bits, generator.randint(0, 64)])
    modes = generator.choice(list(ROUNDINGS)), generator.choice(OVERFLOWS)
    return Format(bits, fraction, generator.random() < 0.6, *modes)


def random_cases(generator, operations, count):
    cases = []
    while len(cases) < count:
        case = (
            operations[len(cases) % len(operations)],
            *(random_format(generator) for _ in "rabc"),
        )
        if exact_digits(*case) <= 126:
            cases.append(case)
    return cases


def random_raw(generator, form):
    """Extremes, ties and their neighbours; also with stray bits above the format's."""
    tie = generator.randrange(-7, 8, 2) << generator.randrange(form.bits)
    near = generator.choice([0, form.most, -form.most - 1, tie, tie, generator.getrandbits(64)])
    return (near + generator.choice([-1, 0, 0, 0, 1])) % 2**64


def write_program(folder, generator, cases, rounds):
    """Writes top.c and bench.c, and returns the lines that they should print."""
    body, rows, expected = "", [], []
    for number, (operation, result, *operands) in enumerate(cases):
        body += f"  case {number}: {{\n    typedef {result} R __attribute__((unused));\n"
        for name, form in zip("abc", operands, strict=True):
            body += f"    {form} {name} __attribute__((unused)) = {{.raw = raw_{name}}};\n"
        body += f"    return {operation};\n  }}\n"
        for _ in range(rounds):
            raws = [random_raw(generator, form) for form in operands]
            values = map(Format.value, operands, raws)
            rows.append(f"{{{number}, {', '.join(f'{raw}u' for raw in raws)}}}")
            expected.append(f"{number} {OPERATIONS[operation](result, *values) % 2**64}")
    top = "uint64_t top(int which, uint64_t raw_a, uint64_t raw_b, uint64_t raw_c)"
    (folder / "top.c").write_text(
        f"#include <weft/fixed.h>\n{top} {{\n  switch (which) {{\n{body}  }}\n  return 0;\n}}\n"
    )
    (folder / "bench.c").write_text(
        f"#include <inttypes.h>\n#include <stdio.h>\n{top};\n"
        f"static const uint64_t rows[][4] = {{{', '.join(rows)}}};\n"
        f"int main(void) {{\n  for (int i = 0; i < {len(rows)}; i++) {{\n"
        "    const uint64_t *row = rows[i];\n"
        '    printf("%d %" PRIu64 "\\n", (int)*row, top(*row, row[1], row[2], row[3]));\n  }\n}\n'
    )
    return expected


@pytest.fixture
def run_natively(run, repository, tmp_path):
    def compile_and_run(compiler, *arguments):
        run(compiler, *STRICT, f"-I{repository}/include", *arguments, "-o", "program")
        return run(tmp_path / "program").stdout.splitlines()

    return compile_and_run


@pytest.mark.parametrize(
    "compiler", ["gcc -fsanitize=undefined -fno-sanitize-recover=all", "gcc -O2", "clang-19 -O1"]
)
def test_operations_are_exact(run_natively, tmp_path, compiler):
    generator = random.Random(compiler)
    expected = write_program(tmp_path, generator, random_cases(generator, [*OPERATIONS], 300), 40)
    assert run_natively(*compiler.split(), "top.c", "bench.c") == expected


@pytest.mark.parametrize("operation", OPERATIONS)
def test_hardware_is_exact(weft, run_natively, tmp_path, operation):
    generator = random.Random(operation)
    cases = random_cases(generator, [operation], 2 if "double" in operation else 8)
    expected = write_program(tmp_path, generator, cases, 40)
    assert run_natively("gcc", "top.c", "bench.c") == expected
    result = weft("sim", "top.c", "--testbench", "bench.c", "--simulator", "builtin")
    assert f"PASS: {len(expected)} calls agree" in result.stdout


@pytest.mark.parametrize("compiler", ["gcc", "clang-19"])
def test_constants_initialise_statics(run_natively, tmp_path, compiler):
    generator = random.Random(compiler)
    text, prints, expected = "#include <stdio.h>\n#include <weft/fixed.h>\n", "", []
    for index in range(40):
        form = random_format(generator)
        numbers = [1e300, -1e300, 5e-324, -5e-324, -0.0] + [
            float(form.value(random_raw(generator, form)) + Fraction(quarters, 4 << form.fraction))
            for quarters in (-3, -2, -2, -1, 0, 1, 2, 2, 3)
        ]
        words = [number.hex() for number in numbers] + ['__builtin_nan("")']
        constants = ", ".join(f"WEFT_CONSTANT(T{index}, {word})" for word in words)
        text += f"typedef {form} T{index};\nstatic const T{index} t{index}[] = {{{constants}}};\n"
        prints += (
            f'for (int i = 0; i < {len(words)}; i++) printf("%llu\\n", 0ull + t{index}[i].raw);\n'
        )
        expected += [str(form.fit(Fraction(number)) % 2**64) for number in [*numbers, 0]]
    (tmp_path / "table.c").write_text(f"{text}int main(void) {{\n{prints}}}\n")
    assert run_natively(compiler, "table.c") == expected


SAMPLE = "#include <weft/fixed.h>\ntypedef WEFT_FIXED(16, 15, WEFT_HALF_EVEN | WEFT_SATURATE) S;\n"


def area(weft, tmp_path, body, *options):
    (tmp_path / "top.c").write_text(f"{SAMPLE}S top(S a, S b) {{ {body} return a; }}\n")
    weft("sim", "top.c", "--simulator", "builtin", *options)
    return json.loads((tmp_path / "weft-out/top.json").read_text())["area"]


def test_a_format_costs_only_its_bits(weft, tmp_path):
    cost = area(weft, tmp_path, "a = weft_mul(S, a, b);")
    assert cost["dsp"] == 1
    assert cost["lut"] <= 48


def test_operations_do_not_become_subroutines(weft, tmp_path):
    step = "a = weft_add(S, weft_mul(S, a, b), WEFT_CONSTANT(S, 0.1));"
    cost = area(weft, tmp_path, step * 30, "--optimize", "area")
    assert cost["lut"] <= 30 * 100


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("WEFT_FIXED(65, 0) x;", "1 to 64 bits"),
        ("WEFT_FIXED(8, 65) x;", "0 to 64 fraction bits"),
        ("WEFT_FIXED(8, 4, WEFT_HALF_EVEN | WEFT_TOWARD_ZERO) x;", "one of rounding"),
        ("WEFT_UFIXED(64, 0) x = {0}; WEFT_UFIXED(64, 64) y = {0}; weft_add(S, x, y);", "128 bits"),
    ],
)
def test_impossible_formats_are_refused(weft, tmp_path, text, message):
    (tmp_path / "top.c").write_text(f"{SAMPLE}void top(void) {{ {text} }}\n")
    assert message in weft("build", "top.c", status=1).stderr
