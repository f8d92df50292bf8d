"""--budget and --device, and the arithmetic that small or slow parts call for."""

import json
import re

import pytest

DOT = """int top(const short a[64], const short b[64]) {
  int sum = 0;
  for (int i = 0; i < 64; i += 4)
    sum += a[i] * b[i] + a[i + 1] * b[i + 1] + a[i + 2] * b[i + 2] + a[i + 3] * b[i + 3];
  return sum;
}
"""
BUFFER = """int top(int at, int value) {
  static int words[LENGTH];
  int old = words[at & (LENGTH - 1)];
  words[value & (LENGTH - 1)] = value;
  return old;
}
"""
# The arguments' and the result's types, and a formula.
PRODUCTS = [
    ("int", "int", "a * b"),
    ("int", "long long", "(long long)a * b"),
    ("unsigned short", "unsigned", "(unsigned)a * b"),
    ("short", "int", "a * (b >> 9)"),
    ("short", "int", "a * (b >> 15)"),
    ("short", "int", "a * (unsigned char)b"),
    ("int", "int", "a / 7 + b * 11467"),
]
CHAINS = [
    ("unsigned long long", "unsigned long long", "a + b"),
    ("unsigned long long", "unsigned long long", "a - b"),
    ("long long", "int", "(a < b) + 2 * (a <= (a ^ (b & 255))) + 4 * ((a ^ (b & 255)) < a)"),
    ("unsigned long long", "int", "(a <= b) + 2 * (a < (a ^ (b & 0xff00000)))"),
]


@pytest.fixture
def build(weft, tmp_path):
    """build(source, *options) gives the report and what weft wrote to standard error."""

    def build_source(source, *options, command="build", status=0):
        (tmp_path / "top.c").write_text(source)
        errors = weft(command, "top.c", "--top", "top", *options, status=status).stderr
        report = tmp_path / "weft-out/top.json"
        return (json.loads(report.read_text()) if report.exists() else None), errors

    return build_source


def function(argument, result, formula):
    return f"{result} top({argument} a, {argument} b) {{ return {formula}; }}\n"


@pytest.mark.parametrize("blocks", [0, 1])
@pytest.mark.parametrize("scheduler", ["auto", "list"])
def test_products_keep_to_the_blocks(build, blocks, scheduler):
    options = ("--target", "ecp5", "--optimize", "speed", "--scheduler", scheduler)
    assert build(DOT, *options)[0]["area"]["dsp"] > 1
    assert build(DOT, *options, "--budget", f"dsp={blocks}")[0]["area"]["dsp"] <= blocks


def test_yosys_finds_no_multiplier_in_a_spilled_product(build, run):
    build(function("short", "int", "a * b"), "--budget", "dsp=0")
    run("yosys", "-q", "-p", "proc; select -assert-none t:$mul", "weft-out/top.v")


@pytest.mark.parametrize("case", PRODUCTS, ids=str)
def test_spilled_products_are_right(build, case):
    options = ("--budget", "dsp=0", "--verify", "--simulator", "icarus")
    assert build(function(*case), *options, command="sim")[0]["area"]["dsp"] == 0


@pytest.mark.parametrize("case", CHAINS, ids=str)
def test_long_carry_chains_are_cut_and_right(build, case):
    options = ("--target", "ice40", "--clock", "8", "--verify", "--simulator", "icarus")
    report, _ = build(function(*case), *options, command="sim")
    assert report["estimated_period_ns"] <= 8


def test_memory_moves_to_luts(build):
    assert build(BUFFER, "-DLENGTH=512")[0]["area"]["bram"] > 0
    assert build(BUFFER, "-DLENGTH=512", "--budget", "bram=0")[0]["area"]["bram"] == 0


def test_impossible_budget_names_one_that_is_met(build):
    report, errors = build(DOT, "--budget", "lut=5,dsp=0", status=1)
    assert report is None
    nearest = re.search(r"nearest that can be met is --budget (lut=(\d+),dsp=(\d+))", errors)
    area = build(DOT, "--budget", nearest[1])[0]["area"]
    assert area["lut"] <= int(nearest[2])
    assert area["dsp"] <= int(nearest[3])


def test_only_a_named_device_is_a_limit(build):
    options = ("-DLENGTH=8192", "--target", "ice40")
    report, errors = build(BUFFER, *options, "--device", "HX8K", status=1)
    assert report is None
    assert "does not fit the hx8k" in errors
    report, errors = build(BUFFER, *options)
    assert report["area"]["bram"] == 64
    assert "warning: the design is estimated to take 64 block RAMs of 32" in errors


@pytest.mark.parametrize(("device", "blocks"), [("hx8k", 0), ("up5k", 1)])
def test_device_brings_its_own_blocks(build, device, blocks):
    report, _ = build(function("short", "int", "a * b"), "--target", "ice40", "--device", device)
    assert report["area"]["dsp"] == blocks


def test_products_of_all_sizes_share_a_unit_to_meet_a_budget(build):
    source = """void top(int scale, int gain, int sums[12], const int terms[12]) {
      for (int i = 0; i < 12; i++)
        sums[i] = (long long)sums[i] * gain >> 16;
      for (int i = 0; i < 12; i++)
        sums[i] += (unsigned long long)((long long)scale * terms[i]) * terms[11 - i] >> 32;
    }
    """
    options = ["--target", "ecp5", "--budget", "lut=2000,dsp=4", "--simulator", "builtin"]
    report, _ = build(source, *options, "--verify", command="sim")
    assert report["area"]["lut"] <= 2000
    assert report["area"]["dsp"] <= 4
