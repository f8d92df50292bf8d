"""`weft sim`: what it records, what its testbench catches, and that compiled programs pass it."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parent
KERNELS = TESTS.parent / "examples/kernels"
CYCLES = re.compile(r"^cycles: total (\d+), min (\d+), max (\d+), calls (\d+)$", re.MULTILINE)
ICARUS = ("--simulator", "icarus")

# For each way in which sim/offset.v can misbehave, what the testbench must say.
WRONG_RESULT = r"call 1: ap_return is .*, expected "
FAULTS = {
    "done_twice": r"call 1: \w+ is high between calls",
    "double_write": r"call 1: two writes at once to to\[0\]",
    "endless": r"call 1: no ap_done in 50 cycles",
    "idle_in_call": r"call 1: ap_idle is high in a call",
    "late_scalar": WRONG_RESULT,
    "late_valid": r"call 1: calls_o_ap_vld is high between calls",
    "late_write": r"call 1: write to to\[0\] between calls",
    "needs_rest": r"call 3: ",
    "never_idle": r"call 0: ap_idle is low between calls",
    "never_ready": r"call 1: ap_done came before ap_ready",
    "no_valid": r"call 1: calls is \d+ \(0x\w+\), expected ",
    "power_up": WRONG_RESULT,
    "read_after_write": WRONG_RESULT,
    "read_during_write": WRONG_RESULT,
    "read_out_of_bounds": WRONG_RESULT,
    "ready_twice": r"call 1: ap_ready is high without ap_start",
    "wild_write": r"call 1: write to to\[3\] is out of bounds",
    "wrong_element": r"call 1: to\[2\] is -?\d+ \(0x\w+\), expected -?\d+ \(0x\w+\)",
}
FOUR_STATE_FAULTS = {
    "unknown_done": r"call 0: ap_done is unknown",
    "unknown_enable": r"call 0: an enable of from is unknown",
}


def counted_calls(result):
    assert "PASS: " in result.stdout
    return int(CYCLES.search(result.stdout)[4])


def with_testbench(source):
    testbench = source.with_name(f"{source.stem}_tb.c")
    return [source, "--testbench", testbench] if testbench.exists() else [source]


def sources(folder):
    return [path for path in sorted(folder.glob("*.c")) if not path.stem.endswith("_tb")]


def stem(path):
    return path.stem


@pytest.fixture
def replay(weft, run, tmp_path):
    """replay(simulator, *variables) runs sim/offset.v in the testbench that weft left behind."""
    weft("sim", TESTS / "sim/offset.c", *ICARUS, "--calls", 10, "--max-cycles", 50, "-o", "o ut")
    shutil.copy(TESTS / "sim/offset.v", tmp_path / "o ut")
    folder = tmp_path / "o ut/offset_sim"
    return lambda *words, status=0: run("make", "-s", *words, cwd=folder, status=status)


@pytest.mark.parametrize("simulator", ["icarus", "verilator"])
def test_each_broken_rule_is_caught(replay, simulator):
    assert "cycles: total 50, min 5, max 5, calls 10\n" in replay(simulator).stdout
    for fault, message in (FAULTS | (FOUR_STATE_FAULTS if simulator == "icarus" else {})).items():
        output = replay(simulator, f"PLUSARGS=+fault={fault}", status=2).stdout
        assert re.match(f"FAIL: {message}", output), f"{fault}: {output}"
        assert "PASS" not in output


@pytest.mark.parametrize("simulator", ["icarus", "verilator"])
def test_vectors_written_by_a_user(replay, tmp_path, simulator):
    call = "# mine\r\nset amount 1 ffff\r\n\r\nset from 3 0 A 8000\r\nset calls 1 ff\r\ncall\r\n"
    for ending, status, message in [
        ("expect to 3 ffff 9 7fff\r\nexpect calls 1 0", 0, "PASS: 1 call agrees"),
        ("expect to 1 fffe", 2, "call 1: to[0] is -1 (0xffff), expected -2 (0xfffe)"),
        ("set to 0 call", 2, "call 2: write to to[0] is out of bounds"),
        ("expect too 1 0", 2, "no such argument"),
        ("expect to 4 0 0 0 0", 2, "too many values"),
        ("expect to 3 ffff", 2, "too few values"),
        ("check to 1 0", 2, "unknown command"),
    ]:
        (tmp_path / "my calls.txt").write_bytes((call + ending).encode())
        assert message in replay(simulator, "VECTORS=../../my calls.txt", status=status).stdout


@pytest.mark.parametrize("name", ["gcd", "histogram", "normalize"])
def test_the_builtin_simulator_counts_the_same_cycles(sanitized_weft, name):
    builtin, icarus = (
        sanitized_weft("sim", *with_testbench(KERNELS / f"{name}.c"), "--simulator", simulator)
        for simulator in ("builtin", "icarus")
    )
    assert CYCLES.search(builtin.stdout)[0] == CYCLES.search(icarus.stdout)[0]


def test_verilog_that_differs_from_its_netlist_is_blamed(sanitized_weft, tmp_path):
    (tmp_path / "mix.c").write_text(
        "void mix(const int a[4], int b[4], int k) {\n"
        "  for (int i = 0; i < 4; i++)\n"
        "    b[i] = a[i] ^ k;\n"
        "}\n"
    )
    misreading = tmp_path / "iverilog"
    misreading.write_text(
        f"#!/bin/sh\nsed -i 's/ ^ / | /' ../mix.v && exec {shutil.which('iverilog')} \"$@\"\n"
    )
    misreading.chmod(0o755)
    path = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    output = sanitized_weft("sim", "mix.c", *ICARUS, status=1, env=path).stdout
    word = re.search(r"FAIL: call \d+: (b\[\d\])", output)[1]
    assert "first wrong stage: the Verilog printer or the simulator" in output
    assert f"{word} should be last written at mix.c:3," in output


def test_the_seed_alone_decides_the_inputs(sanitized_weft, tmp_path):
    def vectors(seed):
        sanitized_weft("sim", TESTS / "sim/offset.c", *ICARUS, "--seed", seed, "--calls", 5)
        return (tmp_path / "weft-out/offset_sim/vectors.txt").read_text()

    assert vectors(7) == vectors(7) != vectors(8)


@pytest.mark.parametrize("source", sources(TESTS / "sim/cases"), ids=stem)
def test_case(sanitized_weft, source):
    """A case has `// status:`, `// prints: REGEX` and `// options:` lines; SELF is its own path."""

    def lines(key):
        return re.findall(rf"^// {key}: (.*)$", source.read_text(), re.MULTILINE)

    options = [source if word == "SELF" else word for word in " ".join(lines("options")).split()]
    status = int(lines("status")[0])
    result = sanitized_weft("sim", *with_testbench(source), *ICARUS, *options, status=status)
    assert lines("prints")
    for pattern in lines("prints"):
        assert re.search(pattern, result.stdout + result.stderr), result.stdout + result.stderr


def test_graph_against_its_evaluation(sanitized_weft, tmp_path):
    (tmp_path / "sum.dot").write_text(
        "digraph sum { node [width_bits=12]; x [label=input]; total [label=add]; y [label=output];"
        "x -> total; total -> total [delay=1, init=5]; total -> y; }"
    )
    assert counted_calls(sanitized_weft("sim", "sum.dot", *ICARUS)) == 100
    vectors = (tmp_path / "weft-out/sum_sim/vectors.txt").read_text()
    inputs = [int(word, 16) for word in re.findall(r"^set x 1 (\w+)", vectors, re.MULTILINE)]
    last = re.findall(r"^expect y 1 (\w+)", vectors, re.MULTILINE)[-1]
    assert int(last, 16) == (5 + sum(inputs)) % 4096


@pytest.mark.parametrize("source", sources(TESTS / "programs"), ids=stem)
def test_program(weft, source):
    first_line = re.match(r"// options: (.*)", source.read_text())
    options = first_line[1].split() if first_line else []
    assert counted_calls(weft("sim", *with_testbench(source), *options, "--verify", *ICARUS)) > 0


@pytest.mark.parametrize("source", sources(KERNELS) + sources(KERNELS.parent / "more"), ids=stem)
def test_kernel(weft, tmp_path, source):
    simulator = "verilator" if source.stem.startswith("q_") else "icarus"
    result = weft("sim", *with_testbench(source), "--verify", "--simulator", simulator)
    assert counted_calls(result) > 0
    report = json.loads((tmp_path / "weft-out" / f"{source.stem}.json").read_text())
    fewest, most = map(int, re.search(r"min (\d+), max (\d+)", result.stdout).groups())
    latency = report["latency"]
    assert latency["min"] <= fewest <= most <= (latency["max"] or most)
    if all(loop["trip_count"] for loop in report["loops"]):
        assert latency["min"] == latency["max"]
