"""The DOT front end: what a graph means, what becomes of a bare one, and what is refused."""

import json
import operator
import random
import re
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parent
EXAMPLES = sorted((TESTS.parent / "examples/graphs").glob("*.dot"))
ERRORS = sorted((TESTS / "dot_errors").glob("*.dot"))
TARGETS = ["xc7", "textbook"]


def wrap(value, width, is_signed):
    value %= 1 << width
    return value - (1 << width) if is_signed and value >> (width - 1) else value


def quotient(left, right):
    return 0 if right == 0 else abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


# What docs/graphs.md says of each label, on plain integers.
BINARY = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": quotient,
    "rem": lambda left, right: left - quotient(left, right) * right if right else 0,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
}
COMPARISONS = {name: getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
UNARY = {"neg": operator.neg, "not": operator.invert, "copy": operator.pos}
SHIFTS = {
    "shl": lambda value, amount, width: value << amount,
    "shr": lambda value, amount, width: value >> amount,
    "asr": lambda value, amount, width: wrap(value, width, True) >> amount,
    "lsr": lambda value, amount, width: wrap(value, width, False) >> amount,
}


@pytest.fixture
def build(sanitized_weft, tmp_path):
    """Builds a graph's text as g.dot for the textbook target, and gives its report."""

    def build_text(text):
        (tmp_path / "g.dot").write_bytes(text.encode())
        sanitized_weft("build", "g.dot", "--target", "textbook", "--verify")
        return json.loads((tmp_path / "weft-out/g.json").read_text())

    return build_text


@pytest.fixture
def simulate(sanitized_weft, tmp_path):
    """Co-simulates a graph's text, and gives the bits on each port in each call."""

    def simulate_text(text, *options):
        (tmp_path / "g.dot").write_text(text)
        sanitized_weft("sim", "g.dot", "--simulator", "icarus", "--calls", 30, *options)
        ports = {}
        vectors = (tmp_path / "weft-out/g_sim/vectors.txt").read_text()
        for name, value in re.findall(r"^(?:set|expect) (\w+) 1 (\w+)$", vectors, re.MULTILINE):
            ports.setdefault(name, []).append(int(value, 16))
        # An output is set before a call too, and expected after it.
        return {
            name: values[1::2] if len(values) > 30 else values for name, values in ports.items()
        }

    return simulate_text


def ports_of(directory):
    header = (directory / "weft-out/g.v").read_text().split("module g", 1)[1].split(");", 1)[0]
    names = re.findall(r"^\s*(?:input|output)\b.*?(\w+),?\s*(?://.*)?$", header, re.MULTILINE)
    return [name for name in names if "ap_" not in name]


def starts(report):
    return {operation["name"]: operation["start"] for operation in report["operations"]}


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_example_simulates_and_lints(weft, lint_verilog, tmp_path, path, target):
    result = weft("sim", path, "--target", target, "--simulator", "icarus", "--verify")
    assert "PASS" in result.stdout
    lint_verilog(tmp_path / "weft-out" / f"{path.stem}.v")


@pytest.mark.parametrize("path", ERRORS, ids=lambda path: path.stem)
def test_error_is_located(sanitized_weft, tmp_path, path):
    """The first line of each file is a comment with the message that it must get."""
    expected = path.read_text().splitlines()[0].removeprefix("// ")
    result = sanitized_weft("build", path, status=1)
    assert result.stderr.startswith(f"{path}:{expected}")
    assert ("^" in result.stderr) == expected[0].isdigit()
    assert not (tmp_path / "weft-out").exists()


def expected_result(label, left, right, amount, shifted_width):
    if label in SHIFTS:
        return SHIFTS[label](left, amount, shifted_width)
    if label in UNARY:
        return UNARY[label](left)
    if label == "select":
        return left if amount % 2 else right
    return int((BINARY | COMPARISONS)[label](left, right))


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("seed", range(4))
def test_labels_mean_integer_operations_on_mixed_types(simulate, seed, target):
    generator = random.Random(seed)
    labels = [*BINARY, *COMPARISONS, *UNARY, *SHIFTS, "select"]
    types = {name: (generator.randint(2, 20), generator.random() < 0.5) for name in labels}
    types |= {"a": (generator.randint(2, 12), seed % 2), "b": (generator.randint(2, 12), seed // 2)}
    types |= {"n": (3, False)}
    lines = [
        f"{name} [label={name if name in labels else 'input'}, width_bits={width}, "
        f"signed={bool(is_signed)}]"
        for name, (width, is_signed) in types.items()
    ]
    lines.append("odd [label=copy, width_bits=1]; n -> odd; odd -> select")
    for label in labels:
        operands = "a" if label in UNARY else "an" if label in SHIFTS else "ab"
        lines += [f"{operand} -> {label}" for operand in operands]
        lines.append(f"y_{label} [label=output]; {label} -> y_{label}")
    ports = simulate("digraph {\n" + "\n".join(lines) + "\n}", "--target", target)

    for label in labels:
        expected = []
        for a, b, amount in zip(ports["a"], ports["b"], ports["n"], strict=True):
            left, right = wrap(a, *types["a"]), wrap(b, *types["b"])
            width = max(types["a"][0], types[label][0])
            result = expected_result(label, left, right, amount, width)
            expected.append(wrap(result, *types[label]) % 2**32)
        assert ports[f"y_{label}"] == expected, label


@pytest.mark.parametrize(
    ("edges", "difference"),
    [
        ("a -> s; b -> s", operator.sub),
        ("{a b} -> s", operator.sub),
        ("b -> s; a -> s", lambda a, b: b - a),
        ("a -> s [operand=1]; b -> s", lambda a, b: b - a),
        ("a -> s; b -> s [operand=0]", lambda a, b: b - a),
    ],
)
def test_operands_are_numbered_or_in_the_order_written(simulate, edges, difference):
    nodes = "a [label=input]; b [label=input]; s [label=sub]; y [label=output]; s -> y"
    ports = simulate(f"digraph {{ {nodes}; {edges} }}")
    pairs = zip(ports["a"], ports["b"], strict=True)
    assert ports["y"] == [difference(a, b) % 2**32 for a, b in pairs]


@pytest.mark.parametrize("target", TARGETS)
def test_delay_gives_earlier_calls_after_its_initial_value(simulate, target):
    ports = simulate(
        """digraph {
          node [width_bits=8]; x [label=input]; sum [label=add];
          node [label=output];
          x -> one [delay=1]; x -> three [delay=3]; x -> two [delay=2, init=-2];
          x -> sum; sum -> sum [delay=1, init="0x10"]; sum -> total;
        }""",
        *("--target", target),
    )
    x = ports["x"]
    assert ports["one"] == [0, *x[:-1]]
    assert ports["two"] == [254, 254, *x[:-2]]
    assert ports["three"] == [0, 0, 0, *x[:-3]]
    assert ports["total"] == [(16 + sum(x[: call + 1])) % 256 for call in range(len(x))]


MEMORY = """digraph {
  address [label=ADD]; word [label=LOD]; square [label=MUL]; place [label=ADD]; put [label=STR];
  address -> word -> square -> put; place -> put;
}"""


def test_bare_graph_gets_ports_for_what_it_leaves_out(simulate, tmp_path):
    ports = simulate(MEMORY)
    assert ports_of(tmp_path) == [
        *("in_address_0", "in_address_1", "out_address", "in_word", "in_square_1"),
        *("in_place_0", "in_place_1", "out_place", "out_put"),
    ]
    factors = zip(ports["in_word"], ports["in_square_1"], strict=True)
    assert ports["out_put"] == [left * right % 2**32 for left, right in factors]


def test_summary_says_that_a_graph_is_bare(weft, repository):
    assert "bare graph" in weft("build", repository / "examples/graphs/butterfly.dot").stdout
    assert "bare graph" not in weft("build", repository / "examples/graphs/mac.dot").stdout


def test_recurrence_without_a_sink_gets_an_output(build, tmp_path):
    build("digraph { node [label=add]; p -> q; q -> p [delay=1] }")
    assert ports_of(tmp_path) == ["in_p_1", "in_q_1", "out_q"]


@pytest.mark.parametrize("seed", range(3))
def test_textbook_keeps_every_node_and_exactly_the_edges(build, seed):
    generator = random.Random(seed)
    labels = ["ADD", "sub", "MUL", "NEG", "ASR", "les", "BGE", "LOD", "STR", "imp", "exp"]
    lines, earliest, ends = [], {}, {}
    for name in map(str, range(60)):
        label = generator.choice(labels)
        tails = generator.sample(sorted(ends), min(len(ends), generator.randrange(5)))
        lines += [f"{name} [label={label}]", *(f"{tail} -> {name}" for tail in tails)]
        earliest[name] = max((ends[tail] for tail in tails), default=0)
        ends[name] = earliest[name] + (2 if label == "MUL" else 1)
    generator.shuffle(lines)
    report = build("digraph {\n" + "\n".join(lines) + "\n}")
    found = sorted((operation["name"], operation["asap"]) for operation in report["operations"])
    assert found == sorted(earliest.items())
    assert report["steps"] == max(ends.values())


def test_twins_and_constant_operations_stay_on_textbook(build):
    report = build(
        """digraph {
          k [label=const, value=0]; y [label=output]; node [label=add];
          k -> p; k -> p; k -> q; k -> q; p -> r; q -> r; r -> y;
        }"""
    )
    assert starts(report) == {"p": 0, "q": 0, "r": 1}


def test_names_stay_as_written(build, lint_verilog, tmp_path):
    names = ["%1", "%0", "größe", "a b", "*/ <b>", "module"]
    chain = " -> ".join(f'"{name}"' for name in names)
    report = build(f"digraph {{ node [label=neg]; {chain} }}")
    assert starts(report) == {name: step for step, name in enumerate(names)}
    lint_verilog(tmp_path / "weft-out/g.v")


def test_letter_case_and_line_ends_change_nothing(build):
    text = "digraph {\na [label=mul, width_bits=8]\nb [label=add, signed=false]\na -> b\n}\n"
    shouted = re.sub(r"\w{3,}", lambda word: word[0].upper(), text)
    clean = build(text)
    assert build("\ufeff" + shouted.replace("\n", "\r\n")) == clean
    assert build(text.replace("\n", " // größe\r")) == clean


def test_unused_operation_gets_a_warning(weft, tmp_path):
    (tmp_path / "g.dot").write_text(
        "digraph { a [label=input]; y [label=output]; a -> y\nlost [label=neg]; a -> lost }"
    )
    assert "g.dot:2:1: warning: no output depends on 'lost'" in weft("build", "g.dot").stderr


def test_long_cycle_needs_no_stack_and_is_listed_in_part(sanitized_weft, tmp_path):
    edges = "".join(f"n{index} -> n{(index + 1) % 100_000}\n" for index in range(100_000))
    (tmp_path / "g.dot").write_text(f"digraph {{ node [label=neg]\n{edges}}}")
    assert "n49 -> ... -> n0\n" in sanitized_weft("build", "g.dot", status=1).stderr


def group(prefix, separator):
    return separator.join(f"{prefix}{index}" for index in range(3000))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("{" * 1000 + "a" + "}" * 1000, "braces nest deeper than the limit of 1000"),
        (f"{{{group('a', ' ')}}} -> {{{group('b', ' ')}}}", "more than the limit of 8000000 edges"),
        (f"{group('a', ',')} -> {group('b', ',')}", "more than the limit of 8000000 edges"),
        ("a [label=neg]; a -> a [delay=65537]", "delay must be a whole number from 0 to 65536"),
    ],
    ids=["braces", "groups", "lists", "delay"],
)
def test_limits(weft, tmp_path, body, message):
    (tmp_path / "g.dot").write_text(f"digraph {{\n{body} }}")
    assert re.match(rf"g\.dot:2:\d+: error: .*{message}", weft("build", "g.dot", status=1).stderr)
