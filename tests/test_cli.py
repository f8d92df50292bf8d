"""The command line: help, exit statuses, messages for wrong usage, and where outputs go."""

import json
import re
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parent.parent
MAC = REPOSITORY / "examples/graphs/mac.dot"
BUTTERFLY = REPOSITORY / "examples/graphs/butterfly.dot"

WRONG_USAGE = {
    "": "usage: weft COMMAND",
    "biuld f.c": "unknown command 'biuld'\n  help: the commands are build, sim",
    "build": "no input file",
    "build f.c --clok 5": "no option '--clok'\n  help: its options are --top, -o,",
    "build f.c -x": "no option '-x'",
    "build f.c --vcd": "`weft build` has no option '--vcd'",
    "build f.c --clock": "--clock needs a value",
    "build f.c -o": "-o needs a value",
    "build f.c --top=": "--top needs a value",
    "build f.c --verify=1": "--verify takes no value",
    "build f.c --clock 0": "--clock takes a period",
    "build f.c --clock nan": "--clock takes a period",
    "build f.c --clock 100MHz": "--clock takes a period",
    "build f.c --optimize fast": "it takes balanced, speed, area",
    "build f.c --units mul": "CLASS=COUNT pairs",
    "build f.c --units mul=0": "whole number from 1",
    "build f.c --units mul=1,adder=2": "'adder' in --units\n  help: the classes are alu,",
    "build f.c --budget 100": "--budget takes RESOURCE=COUNT pairs",
    "build f.c --budget luts=1": "'luts' in --budget\n  help: the resources are lut,",
    "build f.c --budget dsp=-1": "--budget takes a whole number from 0",
    "build f.c --target ice40 --device z": "no device 'z'\n  help: use one of hx8k,",
    "build f.c --dump-after nothing": "unknown value 'nothing' for --dump-after",
    "build f.c --array 4x4": "--array shapes a systolic array",
    "build f.c --latency 0": "--latency takes a whole number from 1",
    "build f.c g.dot": "f.c is C, but g.dot is a data-flow graph",
    "build f.dot g.dot": "a design is one graph",
    "sim f.c --simulator vcs": "it takes verilator, icarus",
    "sim f.c --seed -1": "--seed takes a whole number",
    "sim f.c --calls 4294967296": "--calls takes a whole number",
}
WRONG_INPUT = {
    "f.txt": "weft reads C (.c), LLVM IR (.ll), data-flow graphs and actor networks",
    "absent.dot": "cannot read absent.dot",
}


def files_in(directory):
    return {path.name: path.read_bytes() for path in directory.iterdir()}


@pytest.mark.parametrize("words", WRONG_USAGE)
def test_wrong_usage_exits_with_2(sanitized_weft, tmp_path, words):
    for name in ("f.dot", "g.dot"):
        (tmp_path / name).write_text(MAC.read_text())
    result = sanitized_weft(*words.split(), status=2)
    assert WRONG_USAGE[words] in result.stderr
    assert result.stdout == ""


@pytest.mark.parametrize("name", WRONG_INPUT)
def test_wrong_input_exits_with_1(sanitized_weft, name):
    assert WRONG_INPUT[name] in sanitized_weft("build", name, status=1).stderr


def test_version(weft):
    assert re.fullmatch(r"weft \d+\.\d+\.\d+\n", weft("--version").stdout)


@pytest.mark.parametrize("command", ["build", "sim", "compare", "explore"])
def test_help_has_an_example_and_the_manual_has_its_options(sanitized_weft, command):
    assert f"\n  {command} " in sanitized_weft("--help").stdout
    text = sanitized_weft(command, "--help").stdout
    assert f"example:\n  weft {command} " in text
    assert max(map(len, text.splitlines())) <= 80
    options = re.findall(r"^  (-[-\w]+)", text, re.MULTILINE)
    assert ("--testbench" in options) == (command == "sim")
    manual = (REPOSITORY / "docs/commands.md").read_text()
    assert [option for option in options if f"`{option}" not in manual] == []


def test_outputs_are_named_by_the_module_and_repeat(weft, tmp_path):
    result = weft("build", "--top", "my mac", MAC, "-o", "deep/first out")
    assert "deep/first out/my_mac.v" in result.stdout
    weft("build", "--scheduler=auto", "--style", "static", "--top=my mac", "--", MAC)
    outputs = files_in(tmp_path / "weft-out")
    assert {"my_mac.v", "my_mac.json", "my_mac.html"} <= outputs.keys()
    assert outputs == files_in(tmp_path / "deep/first out")


def test_failed_build_leaves_earlier_outputs(weft, tmp_path):
    weft("build", MAC)
    before = files_in(tmp_path / "weft-out")
    (tmp_path / "mac.dot").write_text("digraph { a [label=nonsense] }")
    weft("build", "mac.dot", status=1)
    assert files_in(tmp_path / "weft-out") == before


def test_units_limit_the_design(weft, tmp_path):
    weft("build", BUTTERFLY, "--target", "textbook", "--units", "mul=1,alu=1")
    report = json.loads((tmp_path / "weft-out/butterfly.json").read_text())
    assert (report["units"]["mul"], report["units"]["alu"]) == (1, 1)
    assert report["steps"] >= 11  # four products of two steps, then a sum and its two users


def test_compiler_flags_reach_the_c(weft, tmp_path):
    (tmp_path / "include").mkdir()
    (tmp_path / "include/word.h").write_text("typedef unsigned _BitInt(WIDTH) word;\n")
    (tmp_path / "f.c").write_text('#include "word.h"\nword f(word x) { return ~x; }\n')
    weft("build", "f.c", "-I", "include", "-DWIDTH=13")
    assert re.search(r"\[12:0\]\s+ap_return", (tmp_path / "weft-out/f.v").read_text())


def test_the_manual_page_has_every_option_and_no_roff_warning(weft, run, tmp_path):
    (tmp_path / "weft.1").write_text(weft("--manual").stdout)
    page = run("groff", "-man", "-ww", "-Tascii", "-P-cbou", "weft.1")
    assert page.stderr == ""
    commands = re.findall(r"^  ([a-z]+) ", weft("--help").stdout, re.M)
    assert {"build", "sim"} <= set(commands)
    for command in commands:
        assert f"weft {command} " in page.stdout
        for option in re.findall(r"^  (-[\w-]+)", weft(command, "--help").stdout, re.M):
            assert re.search(rf"^ +{option}\b", page.stdout, re.M)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("s", ["sim", "synth"]),
        ("build --sim", []),
        ("sim --sim", ["--simulator"]),
        ("build --optimize ", ["balanced", "speed", "area"]),
        ("build --scheduler = f", ["fcfs", "force-directed"]),
        ("build --target e", ["ecp5"]),
        ("build --clock ", []),
        ("build -o my", ["my folder"]),
        ("build --verify my", ["my file.c", "my folder"]),
    ],
)
def test_completion(weft, run, tmp_path, typed, offered):
    (tmp_path / "weft.bash").write_text(weft("--completion").stdout)
    (tmp_path / "my folder").mkdir()
    (tmp_path / "my file.c").touch()
    script = """source weft.bash; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _weft weft "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; IFS=/; echo -n "${COMPREPLY[*]}"
    """
    replies = run("bash", "-c", script, "bash", "weft", *typed.split(" ")).stdout
    assert sorted(filter(None, replies.split("/"))) == sorted(offered)
