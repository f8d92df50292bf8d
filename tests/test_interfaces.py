"""Streams, handshakes and buses under `weft sim`, and that its models catch broken hardware."""

import os
import re
import shutil
from pathlib import Path

import pytest

CASES = Path(__file__).resolve().parent / "interfaces"
QUICK = ("--simulator", "icarus", "--calls", 12)


def lines(source, key):
    return re.findall(rf"^// {key}: (.*)$", source.read_text(), re.MULTILINE)


@pytest.mark.parametrize(
    ("source", "variant"),
    [
        pytest.param(source, variant, id=f"{source.stem} {variant}".strip())
        for source in sorted(CASES.glob("*.c"))
        for variant in ["", *lines(source, "variant")]
    ],
)
def test_case(weft, source, variant):
    """A case may have `// options:`, `// status:` and `// prints: REGEX` lines; SELF is its path.

    It runs once more with the further options of each `// variant:` line.
    """
    words = " ".join([*lines(source, "options"), variant]).split()
    options = [source if word == "SELF" else word for word in words]
    status = int((lines(source, "status") or [0])[0])
    result = weft("sim", source, *QUICK, *options, status=status)
    for pattern in lines(source, "prints") or [r"PASS: \d+ calls agree"]:
        assert re.search(pattern, result.stdout + result.stderr), result.stdout + result.stderr


def spoil(testbench, port, expression):
    """Puts an expression between one port of the design and the models."""
    width = re.search(rf"  (?:wire|reg) (\[\d+:0\] )?dut_{port}\b", testbench)[1] or ""
    head, design = testbench.split(" dut (\n")
    head, module = head.rsplit("\n", 1)
    head += "\n  reg [31:0] tick = 0;\n  always @(posedge ap_clk) tick <= tick + 1;\n"
    head += f"  wire {width}inner;\n"
    if re.search(r"(full_n|empty_n|TREADY|control_WSTRB)$", port):
        head += f"  assign inner = {expression.replace('REAL', f'dut_{port}')};\n"
    else:
        head += f"  assign dut_{port} = {expression.replace('REAL', 'inner')};\n"
    return f"{head}{module} dut (\n" + design.replace(f".{port}(dut_{port})", f".{port}(inner)")


@pytest.mark.parametrize(
    "source",
    [source for source in sorted(CASES.glob("*.c")) if lines(source, "broken")],
    ids=lambda source: source.stem,
)
def test_broken_hardware_is_caught(weft, run, tmp_path, source):
    """Each `// broken: PORT = EXPRESSION; REGEX` line spoils a port, whose own value is REAL."""
    weft("sim", source, *QUICK, "--max-cycles", 3000)
    folder = tmp_path / f"weft-out/{source.stem}_sim"
    testbench = (folder / "testbench.v").read_text()
    for line in lines(source, "broken"):
        port, expression, message = re.fullmatch(r"(\w+) = (.*); (.*)", line).groups()
        (folder / "testbench.v").write_text(spoil(testbench, port, expression))
        output = run("make", "-s", "icarus", cwd=folder, status=2).stdout
        assert re.match(f"FAIL: call \\d+: .*({message})", output), f"{line}: {output}"


def test_stalls_cost_cycles_and_follow_the_seed(weft, run, tmp_path):
    weft("sim", CASES / "fifo_arrays.c", *QUICK)

    def cycles(*variables):
        folder = tmp_path / "weft-out/fifo_arrays_sim"
        output = run("make", "-s", "icarus", *variables, cwd=folder).stdout
        return int(re.search(r"cycles: total (\d+)", output)[1])

    assert cycles("STALLS=0") < cycles() < cycles("STALLS=90")
    assert cycles() == cycles() != cycles("SEED=7")
    builtin = weft("sim", CASES / "fifo_arrays.c", *QUICK, "--simulator", "builtin", "--stalls", 0)
    assert f"cycles: total {cycles('STALLS=0')}," in builtin.stdout


def test_a_register_that_reset_misses_is_caught(weft, run, tmp_path):
    weft("sim", CASES / "fifo_arrays.c", *QUICK)
    folder = tmp_path / "weft-out/fifo_arrays_sim"
    design = tmp_path / "weft-out/fifo_arrays.v"
    design.write_text(design.read_text().replace("if (ap_rst)", "if (ap_rst && $time < 50)"))
    assert "PASS" in run("make", "-s", "icarus", "RESET=", cwd=folder).stdout
    assert "FAIL" in run("make", "-s", "icarus", status=2, cwd=folder).stdout


def test_make_follows_a_dependency_file(weft, run, repository, tmp_path):
    folder = tmp_path / "a b#$c:d"
    folder.mkdir()
    header, library = folder / "100% mine.h", folder / "my library"
    header.write_text("#define GAIN 3\n")
    shutil.copy(repository / "techlib/textbook", library)
    (folder / "gain.c").write_text('#include "100% mine.h"\nint gain(int x) { return GAIN * x; }\n')
    weft("build", folder / "gain.c", "--depfile", "--target", library, "-o", "o ut")
    (tmp_path / "Makefile").write_text("o\\ ut/gain.v:\n\t@echo stale\ninclude o\\ ut/gain.d\n")

    def is_stale():
        return "stale" in run("make").stdout

    assert not is_stale()
    for path in (header, library, folder / "gain.c"):
        before = path.stat().st_mtime
        os.utime(path, (before, before + 1000))
        assert is_stale(), path
        os.utime(path, (before, before))
    header.unlink()
    assert is_stale()


def test_stream_filter_example(make_example):
    output = make_example("stream_filter", "WEFT_FLAGS=--simulator icarus").stdout
    assert "PASS: 32 calls agree" in output
    assert "without stalls: 10000 words in 10000 cycles" in output
