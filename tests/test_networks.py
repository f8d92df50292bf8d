"""Actor networks with code, from DOT and C to hardware."""

import json
import re
import shutil
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parent
CONVERTER = TESTS.parent / "examples/cd_to_dat"
ENDS = "x [label=input]; y [label=output];"
BOTH_WAYS = pytest.mark.parametrize("goal", ["balanced", "area"])

TESTBENCH = """#include <assert.h>
#include <weft/stream.h>
typedef WEFT_STREAM(int) Numbers;
void net(Numbers *x, Numbers *y);
int main(void) {{
  const int given[] = {{{given}}}, expected[] = {{{expected}}};
  Numbers x = {{0}}, y = {{0}};
  for (unsigned i = 0; i < sizeof given / sizeof(int); i++) weft_write(&x, given[i]);
  while (!weft_empty(&x)) net(&x, &y);
  for (unsigned i = 0; i < sizeof expected / sizeof(int); i++) assert(weft_read(&y) == expected[i]);
  assert(weft_empty(&y));
}}
"""


@pytest.fixture
def network(tmp_path):
    """network(body, name) writes a DOT file beside the actors' C, with the body on line 3."""
    shutil.copy(TESTS / "networks/actors.c", tmp_path)

    def write(body, name="net.dot", ends=ENDS):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        source = "../" * name.count("/") + "actors.c"
        path.write_text(f'digraph {{ source="{source}";\n{ends}\n{body}\n}}\n')
        return name

    return write


def report(tmp_path, name="net"):
    return json.loads((tmp_path / f"weft-out/{name}.json").read_text())


def measured_interval(output):
    return float(re.search(r"^interval: ([\d.]+) cycles", output, re.M)[1])


# Each has its network, its inputs, and the outputs worked out from the C.
KNOWN_ANSWERS = {
    "own state": (
        "a [function=stamp]; b [function=stamp]; x -> a -> b -> y",
        [1, 2, 3],
        [2201, 4204, 6207],
    ),
    "feedback": (
        "s [function=subtract]; t [function=twice]; x -> s:a; s -> t; s -> y;"
        't -> s:b [delay=2, init="5, -7"]',
        [10, 20, 30, 40],
        [5, 27, 20, -14],
    ),
    "fan-out and rates": (
        "p [function=pair_sum]; q [function=total]; s [function=subtract]; r [function=pair_sum];"
        "x -> p [delay=1, init=9]; x -> r; p -> s; r -> s; s -> q [consume=3]; q -> y [delay=1]",
        list(range(1, 13)),
        [0, 3],
    ),
    "subnetworks": (
        'a [network="parts/twice over.dot"]; x -> a [delay=1, init=4]; a -> y',
        [1, 2, 3],
        [2203, 4206, 6205],
    ),
}


@BOTH_WAYS
@pytest.mark.parametrize("case", KNOWN_ANSWERS)
def test_known_answers(weft, network, tmp_path, case, goal):
    body, given, expected = KNOWN_ANSWERS[case]
    network(
        'node [network="one.dot"]; x -> a [delay=1, init=3]; a -> b -> y', "parts/twice over.dot"
    )
    network("s [function=stamp]; x -> s -> y", "parts/one.dot")
    lists = {"given": str(given)[1:-1], "expected": str(expected)[1:-1]}
    (tmp_path / "tb.c").write_text(TESTBENCH.format(**lists))
    options = ["--optimize", goal, "--testbench", "tb.c", "--simulator", "icarus"]
    assert "PASS" in weft("sim", network(body), *options).stdout


@BOTH_WAYS
def test_structs_and_matrices(weft, network, lint_verilog, tmp_path, goal):
    name = network(
        """m [function=move]; o [function=outer]; s [function=subtract_transposed];
        x -> m:from; m -> m:by [delay=1, init="{1, -2, 3}"]; m -> o; o -> s:a; s -> y;
        s -> s:b [delay=1, init="{{1, 2}, {3, 4}}"];
        z [label=input]; c [label=input]; w [label=output]; i [function=swap_if];
        z -> i [delay=1, init="1.5, -2e3"]; c -> i -> w;
        n [label=input]; k [label=output]; f [function=fill]; g [function=corner];
        n -> f -> g -> k"""
    )
    options = ["--optimize", goal, "--simulator", "icarus", "--calls", 8]
    assert "PASS" in weft("sim", name, *options).stdout
    verilog = tmp_path / "weft-out/net.v"
    lint_verilog(verilog)
    ports = re.findall(
        r"(?:\[(\d+):0\] )? *(\w+_(?:dout|din))\b", verilog.read_text().split(");")[0]
    )
    assert {port: int(top or 0) + 1 for top, port in ports} == {
        "x_dout": 48,
        "y_din": 32,
        "z_dout": 64,
        "c_dout": 1,
        "w_din": 64,
        "n_dout": 8,
        "k_din": 32,
    }


@pytest.mark.parametrize(
    ("body", "period"),
    [
        ("a [function=twice]; b [function=average]; c [function=stamp]; x -> a -> b -> c -> y", 1),
        ("p [function=pair_sum]; a [function=twice]; x -> a -> p -> y", 2),
        ("a [function=stir]; s [function=subtract]; x -> a -> s:a; x -> s:b; s -> y", 1),
        ("t [function=twice]; s [function=subtract]; x -> s -> y; s -> t; t -> s [delay=1]", 2),
    ],
)
def test_throughput_is_as_predicted(weft, network, tmp_path, body, period):
    options = ["--simulator", "icarus", "--stalls", 0, "--calls", 20]
    output = weft("sim", network(body), *options).stdout
    assert report(tmp_path)["network"]["throughput"]["period_cycles"] == period
    assert measured_interval(output) == period


def test_a_given_schedule_is_the_hardware(weft, network, tmp_path):
    name = network(
        "a [function=twice]; p [function=pair_sum]; q [function=total];"
        "x -> a -> p; p -> q [consume=3]; q -> y"
    )
    options = ["--optimize", "area", "--simulator", "builtin", "--schedule", "(6a)(3p)q"]
    assert "PASS" in weft("sim", name, *options).stdout
    assert "a_to_p_0[6]" in (tmp_path / "weft-out/net_sim/build/native/network.c").read_text()
    assert report(tmp_path)["network"]["repetitions"] == {"x": 6, "y": 1, "a": 6, "p": 3, "q": 1}


@BOTH_WAYS
def test_cd_to_dat_keeps_a_sine(weft, goal):
    options = ["--testbench", CONVERTER / "sine_tb.c", "--optimize", goal, "--calls", 2]
    output = weft("sim", CONVERTER / "cd_to_dat.dot", *options, "--simulator", "builtin").stdout
    assert "PASS: 2 calls agree" in output
    assert len(re.findall(r"the error is 7\d\.\d dB below", output)) == 2


def test_the_coefficients_are_those_designed(run):
    designed = run("python3", CONVERTER / "design_filters.py").stdout
    assert designed == (CONVERTER / "coefficients.h").read_text()


def test_names_stay_text(weft, network):
    ends = '"x\\"; */ é" [label=input]; int [label=OUT];'
    body = '"2 a" [FUNCTION=twice, label=output]; "x\\"; */ é" -> "2 a" -> int [delay=1]'
    name = network(body, 'a "b\\/main.dot', ends)
    assert "PASS" in weft("sim", name, "--simulator", "icarus", "--calls", 3).stdout


def test_the_depfile_has_the_named_files(weft, network, tmp_path):
    network("a [function=twice]; x -> a -> y", "parts/one.dot")
    weft("build", network('a [network="parts/one.dot"]; x -> a -> y'), "actors.c", "--depfile")
    files = (tmp_path / "weft-out/net.d").read_text().split()
    assert {"net.dot", "parts/one.dot", "actors.c"} <= set(files)


ERRORS = {
    "a [function=twise]; x -> a -> y": "net.dot:3:1: error: there is no function 'twise'",
    "a [function=twice]; x -> a -> b -> y": "3:31: error: node 'b' has no function",
    "a [function=narrow]; b [function=twice]; x -> a -> b -> y": (
        "3:47: error: 'a' gives tokens of type 'short', but 'b' takes 'int'"
    ),
    "a [function=outer]; b [function=pair_sum]; x -> a -> b -> y": (
        "of type 'int[2][2]', but 'b' takes 'int'"
    ),
    "a [function=twice]; b [function=corner]; x -> a -> y; x -> b": (
        "'x' gives tokens of type 'int', but 'b' takes 'Tile'"
    ),
    "a [function=subtract]; x -> a -> y": "no arc leads to the input 'b' of 'a'",
    "a [function=twice]; x -> a -> y; x -> a": "3:34: error: 'a' has no input left",
    "a [function=twice]; x -> a:z; a -> y": "'a' has no input named 'z'",
    "a [function=halves]; x -> a:low; a -> y": "'low' is not an input of 'a'",
    "a [function=halves]; x -> a -> y": "cannot tell which output of 'a'",
    "a [function=twice]; s [function=subtract]; x -> a; {a x} -> s -> y": (
        "cannot tell which input of 's'"
    ),
    "a [function=pair_sum]; x -> a [consume=3]; a -> y": "'x' of 'a' has the rate 2",
    "a [function=twice]; x -> a -> y; a -> x": "this arc leads to the input 'x'",
    "a [function=twice]; x -> a": "0 arcs lead to the output 'y'",
    "a [function=twice]; z [label=input]; x -> a -> y": "no actor reads 'z'",
    'a [function=twice]; x -> a -> y [delay=3, init="1, 2"]': (
        "3:48: error: this has 2 numbers for 3 tokens"
    ),
    'a [function=twice]; x -> a -> y [delay=1, init="exit(1)"]': "'exit(1)' is not an integer",
    "a [function=twice]; x -> a -> y [delay=4194305]": "more than the limit of 16 MiB",
    "a [function=twice]; x -> a -> y [delays=1]": "'delays' is not an attribute of an edge",
    "s [function=subtract]; x -> s -> y; s -> s": "deadlock",
    "p [function=pair_sum]; s [function=subtract]; x -> p -> s -> y; x -> s": "rates",
    'a [network="absent.dot"]; x -> a -> y': "3:12: error: cannot read absent.dot",
    'a [network="wire.dot"]; b [function=twice]; a -> a; a -> b; x -> y': "no actor on it",
    "a [function=total]; x -> a -> y": "error: this indexes 'x', which points to one token",
    "a [function=needs_more]; x -> a -> y": "actors.c:32:32: error: 'external'",
}


@pytest.mark.parametrize("body", ERRORS)
def test_errors(sanitized_weft, network, body):
    network("x -> y", "wire.dot")
    assert ERRORS[body] in sanitized_weft("build", network(body), status=1).stderr


@pytest.mark.parametrize(
    ("levels", "message"), [(30, "more than 200000 nodes"), (40, "nest more than 32")]
)
def test_limits_of_subnetworks(weft, network, levels, message):
    network("a [function=twice]; x -> a -> y", "level0.dot")
    for level in range(levels):
        name = network(
            f'node [network="level{level}.dot"]; x -> a -> b -> y', f"level{level + 1}.dot"
        )
    assert message in weft("build", name, status=1).stderr


def test_a_schedule_too_long_to_build_is_refused(weft, network, tmp_path):
    (tmp_path / "wide.c").write_text(
        "void f(int x, const int back[121393], int on[121393]) {}\n"
        "void g(const int on[75025], int back[75025]) {}\n"
    )
    body = "a [function=f]; b [function=g]; x -> a -> b -> y; b -> a [delay=196418]"
    assert "builds at most 2004" in weft("build", network(body), "wide.c", status=1).stderr


def test_equal_initial_tokens_need_no_table_and_are_restored_by_reset(weft, network):
    name = network("s [function=subtract]; x -> s -> y; s -> s [delay=100000, init=7]")
    output = weft("build", name, "--optimize", "area", "--dump-after", "promote").stdout
    assert output.count("length 100000") == 1
    assert "set at configuration" not in output


def test_a_network_as_windows_saves_it(weft, network, tmp_path):
    body = 'a [network="one é.GV"]; // größe\nx -> a [delay=2, init="1,\n2"]; a -> y'
    verilog = []
    for mark, ending in ("", "\n"), ("\ufeff", "\r\n"):
        for name in network("t [function=twice]; x -> t -> y", "one é.GV"), network(body):
            (tmp_path / name).write_text(mark + (tmp_path / name).read_text(), newline=ending)
        weft("build", "net.dot")
        verilog.append((tmp_path / "weft-out/net.v").read_text())
    assert verilog[0] == verilog[1]
