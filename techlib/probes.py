"""The small modules that are measured, one for each row of a library."""

import random
from collections.abc import Iterator
from dataclasses import dataclass

from families import Family

LONGEST_CHAIN = 4  # weft prints a larger multiplexer as an OR of masked words
WORD = 8  # bits of the probes whose area is given for one bit


@dataclass(frozen=True)
class Probe:
    table: str
    keys: tuple[int, ...]
    source: str
    latency: int = 0
    copies: int = 1  # the row has the area of one


def module(inputs: dict[str, int], outputs: dict[str, int], body: str) -> str:
    ports = [f"input [{width - 1}:0] {name}" for name, width in inputs.items()]
    ports += [f"output [{width - 1}:0] {name}" for name, width in outputs.items()]
    return f"({', '.join(ports)});\n{body}"


def formula(width: int, expression: str, **inputs: int) -> str:
    return module(inputs, {"y": width}, f"assign y = {expression};")


def delayed(name: str, width: int, value: str, stages: int) -> str:
    """Declares `name` as the value, so many clock edges later."""
    lines = [f"wire [{width - 1}:0] {name}0 = {value};"]
    for stage in range(1, stages + 1):
        lines.append(f"reg [{width - 1}:0] {name}{stage};")
        lines.append(f"always @(posedge clock) {name}{stage} <= {name}{stage - 1};")
    return "\n".join([*lines, f"wire [{width - 1}:0] {name} = {name}{stages};\n"])


def logic(family: Family) -> Iterator[Probe]:
    for inputs in range(1, family.lut_inputs + 1):
        yield Probe("lut", (inputs,), formula(1, "~^a", a=inputs))
    for inputs in family.multiplexer_inputs:
        words = [f"a[{index * WORD} +: {WORD}]" for index in range(inputs)]
        terms = [f"{{{WORD}{{s[{index}]}}}} & {word}" for index, word in enumerate(words)]
        chain = "".join(f"s[{index}] ? {word} : " for index, word in enumerate(words[:-1]))
        choice = " | ".join(terms) if inputs > LONGEST_CHAIN else chain + words[-1]
        yield Probe("mux", (inputs,), formula(WORD, choice, a=inputs * WORD, s=inputs), copies=WORD)


def registers(family: Family) -> Iterator[Probe]:
    def chain(length: int) -> str:
        body = delayed("r", 1, "a", length) + "assign y = r;"
        return module({"clock": 1, "a": 1}, {"y": 1}, body)

    yield Probe("register", (), chain(1), latency=1)
    if family.has_shift_registers:
        for length in (3, 16, 32, 64, 128):
            yield Probe("shift_register", (length,), chain(length), latency=1)


def arithmetic(family: Family) -> Iterator[Probe]:
    for width in family.widths:
        constant = f"{width}'d{(1 << width) // 3}"  # alternating bits
        for table, operator in (("add", "+"), ("sub", "-"), ("less", "<"), ("equal", "==")):
            result = width if operator in "+-" else 1
            yield Probe(table, (width,), formula(result, f"a {operator} b", a=width, b=width))
            with_constant = formula(result, f"a {operator} {constant}", a=width)
            yield Probe(f"{table}_constant", (width,), with_constant)
        step = f"{{a, 1'b0}} - {{{{1'b0, b}} ^ {{{width + 1}{{s}}}}, s}}"
        yield Probe("divide_step", (width,), formula(width + 2, step, a=width + 1, b=width, s=1))


def shifts(family: Family) -> Iterator[Probe]:
    for table, expression in (("shl", "a << b"), ("lshr", "a >> b"), ("ashr", "$signed(a) >>> b")):
        for width in family.shift_widths:
            for amount in sorted({1, 2, width.bit_length() - 1, width.bit_length()}):
                yield Probe(table, (width, amount), formula(width, expression, a=width, b=amount))


def chains(family: Family) -> Iterator[Probe]:
    for width in family.chain_widths:
        inputs = dict.fromkeys("abc", width)
        for table, operator, result in (("add_add", "+", width), ("add_less", "<", 1)):
            body = f"assign t = a + b; assign y = t {operator} c;"
            yield Probe(table, (width,), module(inputs, {"t": width, "y": result}, body))
        for terms in family.sum_terms:
            inputs = dict.fromkeys("abcdefgh"[:terms], width)
            yield Probe("sum", (width, terms), formula(width, " + ".join(inputs), **inputs))


def multiplier(left: int, right: int, result: int, latency: int) -> Probe:
    body = delayed("p", left, "a", min(latency, 1)) + delayed("q", right, "b", min(latency, 1))
    body += delayed("r", result, "$signed(p) * $signed(q)", max(latency - 1, 0))
    inputs = ({"clock": 1} if latency else {}) | {"a": left, "b": right}
    source = module(inputs, {"y": result}, body + "assign y = r;")
    return Probe("mul", (left, right, result), source, latency)


def multipliers(family: Family) -> Iterator[Probe]:
    widths = family.multiplier_widths
    for narrower, left in zip((0, *widths), widths, strict=False):
        for right in (width for width in widths if width <= left):
            # A product is never narrower than its operands.
            truncated = [
                width for width in family.product_widths if narrower <= width < left + right
            ]
            for result in (*truncated, left + right):
                yield multiplier(left, right, result, 0)
    for latency in range(1, family.deepest_multiplier + 1):
        for left, right in family.pipelined_factors:
            for result in (left - 1, left + right):
                yield multiplier(left, right, result, latency)


def multiply_adds(family: Family) -> Iterator[Probe]:
    if family.dsp_widths and family.accumulator_width:
        left, right = family.dsp_widths
        width = family.accumulator_width
        # The factors are registered, which leaves the path from the addend.
        body = delayed("p", left, "a", 1) + delayed("q", right, "b", 1)
        body += "assign y = $signed(p) * $signed(q) + $signed(c);"
        source = module({"clock": 1, "a": left, "b": right, "c": width}, {"y": width}, body)
        yield Probe("mul_add", (width,), source, latency=1)
        body = delayed("r", left + right, "$signed(a) * $signed(b)", 1) + "assign y = r;"
        source = module({"clock": 1, "a": left, "b": right}, {"y": left + right}, body)
        yield Probe("mul_register", (), source, latency=1)


def ram(table: str, length: int, width: int, style: str, ports: tuple[str, ...]) -> Probe:
    """Each port is "r", "w" or "rw"."""
    inputs, outputs = {"clock": 1}, {}
    body = f'(* ram_style = "{style}", no_rw_check *) reg [{width - 1}:0] m [0:{length - 1}];\n'
    for index, port in enumerate(ports):
        inputs[f"a{index}"] = (length - 1).bit_length()
        word = f"m[a{index}]"
        if "w" in port:
            inputs |= {f"w{index}": 1, f"d{index}": width}
            body += f"always @(posedge clock) if (w{index}) {word} <= d{index};\n"
        if "r" in port:
            outputs[f"y{index}"] = width
            body += delayed(f"q{index}_", width, word, int(style == "block"))
            body += f"assign y{index} = q{index}_;\n"
    return Probe(table, (length, width), module(inputs, outputs, body), int(style == "block"))


def rom(length: int) -> Probe:
    generator = random.Random(length)
    body = f'(* rom_style = "logic" *) reg [{WORD - 1}:0] m [0:{length - 1}];\n'
    body += "".join(f"initial m[{at}] = {generator.getrandbits(WORD)};\n" for at in range(length))
    source = module({"a": (length - 1).bit_length()}, {"y": WORD}, body + "assign y = m[a];")
    return Probe("rom", (length,), source, copies=WORD)


def memories(family: Family) -> Iterator[Probe]:
    for length, width in family.block_shapes:
        yield ram("block_ram", length, width, "block", ("w", "r"))
        if family.has_true_dual_port_ram:
            yield ram("block_ram_dual", length, width, "block", ("rw", "rw"))
    for length in family.memory_lengths:
        for width in (1, 8, 32):
            yield ram("lut_ram", length, width, "distributed", ("w", "r"))
            yield ram("lut_ram_single", length, width, "distributed", ("rw",))
    for length in (4, 8, 16, 32, 64, 128, 256, 512):
        yield rom(length)


def all_probes(family: Family) -> list[Probe]:
    return [
        *registers(family),
        *logic(family),
        *arithmetic(family),
        *shifts(family),
        *chains(family),
        *multiply_adds(family),
        *memories(family),
        *multipliers(family),
    ]
