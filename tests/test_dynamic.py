"""Dynamic constructs in actor networks, and their quasi-static schedules on processors."""

import json
import re
import runpy
import shutil
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parent
EXAMPLES = TESTS.parent / "examples/dynamic"
ENDS = "count [label=input]; x [label=input]; y [label=output];"
generate = runpy.run_path(str(TESTS / "dynamic/generate.py"))["generate"]

ACTORS = """
typedef struct { short a; char b; } Pair;
unsigned long long widen(unsigned x) { return x * 0x100000001ULL; }
float to_float(unsigned x) { return x / 4.0f; }
unsigned from_float(float x) { return x * 4; }
void square(unsigned x, short m[1][2][2]) {
  for (int i = 0; i < 4; i++) m[0][i / 2][i % 2] = x - i;
}
unsigned trace(const short m[1][2][2]) { return m[0][0][0] + m[0][1][1]; }
Pair pair(unsigned x) { return (Pair){x, 1}; }
signed char narrow(int n) { return n; }
unsigned ticket(unsigned x) { static unsigned next; return x * 10 + ++next; }
"""

TESTBENCH = """#include <assert.h>
#include <weft/stream.h>
typedef WEFT_STREAM(int) Counts;
typedef WEFT_STREAM(unsigned) Values;
void net(Counts *count, Values *x, Values *y);
int main(void) {{
  const int counts[] = {{{counts}}};
  const unsigned given[] = {{{given}}}, expected[] = {{{expected}}};
  Counts count = {{0}};
  Values x = {{0}}, y = {{0}};
  for (unsigned i = 0; i < sizeof counts / sizeof(int); i++) weft_write(&count, counts[i]);
  for (unsigned i = 0; i < sizeof given / sizeof(int); i++) weft_write(&x, given[i]);
  while (!weft_empty(&count)) net(&count, &x, &y);
  for (unsigned i = 0; i < sizeof expected / sizeof(int); i++) assert(weft_read(&y) == expected[i]);
  assert(weft_empty(&x) && weft_empty(&y));
}}
"""


def report(tmp_path, name="net"):
    return json.loads((tmp_path / f"weft-out/{name}.json").read_text())


@pytest.fixture
def example(weft, tmp_path):
    """example(name, count, *options) simulates a copy of one, and gives its mean cycles."""
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)

    def simulate(name, count, *options, calls=100, simulator="builtin"):
        flags = [f"-DTOP={name}", f"-DCOUNT={count}", f"-DCALLS={calls}", *options]
        output = weft(
            "sim", f"{name}.dot", "--testbench", "draw_tb.c", "--simulator", simulator, *flags
        ).stdout
        assert f"PASS: {calls} calls agree" in output
        return int(re.search(r"^cycles: total (\d+)", output, re.M)[1]) / calls

    return simulate


@pytest.fixture
def network(tmp_path):
    """network(body) writes net.dot, with the body on line 3."""
    (tmp_path / "actors.c").write_text((EXAMPLES / "actors.c").read_text() + ACTORS)

    def write(body, ends=ENDS):
        (tmp_path / "net.dot").write_text(f'digraph {{ source="actors.c";\n{ends}\n{body}\n}}\n')
        return "net.dot"

    return write


COUNTS = {
    "branch": "uniform(u,-1,3)",
    "series": "uniform(u,-1,9)",
    "settle": "uniform(u,0,4)",
    "tree": "uniform(u,0,3)",
    "sift": "uniform(u,-1,9)",
}


@pytest.mark.parametrize("processors", [1, 2, 4])
@pytest.mark.parametrize("name", COUNTS)
def test_each_construct_agrees_under_stalls(example, tmp_path, name, processors):
    simulator = "icarus" if processors == 4 else "builtin"
    example(name, COUNTS[name], "--processors", processors, calls=11, simulator=simulator)
    working = sum(map(bool, report(tmp_path, name)["dynamic"]["orders"]))
    assert working == min(processors, 2 if name == "settle" else 4)


@pytest.mark.parametrize(
    ("name", "law", "count", "processors"),
    [
        ("series", "geometric(0.8)", "geometric(u,0.8)", 4),
        ("series", "uniform(1,10)", "uniform(u,1,10)", 2),
        ("settle", "table(skewed.txt)", "u<0.8?1:30", 2),
        ("settle", "geometric", "1+geometric(u,0.5)", 1),
        ("branch", "table(branches.txt)", "(u>0.2)+(u>0.5)", 4),
        ("tree", "uniform(1,4)", "uniform(u,1,4)", 4),
    ],
)
def test_expected_latency_is_the_simulated_mean(example, tmp_path, name, law, count, processors):
    path = tmp_path / f"{name}.dot"
    path.write_text(re.sub(r'distribution="[^"]*"', f'distribution="{law}"', path.read_text()))
    mean = example(name, count, "--processors", processors, "--stalls", 0)
    assert report(tmp_path, name)["latency"]["expected"] == pytest.approx(mean, rel=0.05)


def test_the_quantile_beats_the_mean_and_the_worst_case(example, tmp_path):
    means, assumed = {}, {}
    for assumption in ("best", "mean", "worst"):
        options = ["--processors", 2, "--assume", assumption, "--stalls", 0]
        means[assumption] = example("skewed", "u<0.8?1:30", *options, calls=10)
        assumed[assumption] = report(tmp_path, "skewed")["dynamic"]["constructs"][0]["assumed"]
    assert assumed == {"best": 1, "mean": 7, "worst": 30}
    assert means["best"] < 0.95 * min(means["mean"], means["worst"])


@pytest.mark.parametrize("seed", [2, 5])
def test_random_networks_agree_with_plain_c(weft, tmp_path, seed):
    generate(seed, 3, tmp_path)
    weft("sim", "top.dot", "--testbench", "top_tb.c", "--processors", 3, "--simulator", "builtin")


FOR = "r [function=Repeater]; s [function=SumOfN]; count -> r:control; count -> s:control;"
CASE = "c [function=Case]; e [function=EndCase]; count -> c:control; count -> e:control;"
LOOP = "h [function=EndCase]; t [function=Case]; f [function=light]; p [function=is_rare];"
LOOP_ARCS = "x -> h:false; h -> f -> p; f -> t; t:false -> y;"
NO_COUNT = "x [label=input]; y [label=output];"
RECURSION = (
    "c [function=Case]; d [function=Case]; e [function=EndCase];"
    "p [function=is_positive]; l [function=less_one]; count -> {p c}; x -> d; e -> y;"
    "p -> c:control; p -> d:control; p -> e:control; c:true -> l;"
)


@pytest.mark.parametrize(
    ("body", "counts", "given", "expected"),
    [
        pytest.param(
            FOR + "a [function=to_float]; b [function=from_float]; x -> a -> r -> s -> b -> y",
            "3, 0", "5, 6", "15, 0", id="sum of floats",
        ),
        pytest.param(
            FOR + "a [function=square]; b [function=trace]; x -> a -> r -> s -> b -> y",
            "3, -2", "1, 6", "-3, 0", id="sum of matrices",
        ),
        pytest.param(
            "n [function=narrow]; r [label=repeater]; t [function=ticket];"
            "count -> n -> r:control; x -> r -> t -> y",
            "2, 255, 1", "1, 2, 3", "11, 12, 33", id="an output in a body, and a narrow count",
        ),
        pytest.param(
            CASE + "g [function=gather]; x -> c [consume=4]; c:true -> g -> e:true;"
            "h [function=gather]; t [function=ticket]; c:false -> t -> h -> e:false; e -> y",
            "7, 0", "1, 2, 4, 8, 0, 0, 0, 0", "15, 4", id="several tokens a branch",
        ),
        pytest.param(
            RECURSION + 'a [network="net.dot", distribution="uniform(1,2)"]; b [network="net.dot"];'
            "l -> a:count; l -> b:count; d:true -> a:x; a -> b:x; b -> e:true;"
            "t [function=ticket]; d:false -> t -> e:false",
            "2, 0", "0, 0", "1234, 5", id="state in a recursion",
        ),
    ],
)  # fmt: skip
def test_tokens_have_the_right_values(weft, network, tmp_path, body, counts, given, expected):
    testbench = TESTBENCH.format(counts=counts, given=given, expected=expected)
    (tmp_path / "net_tb.c").write_text(testbench)
    weft("sim", network(body), "--testbench", "net_tb.c", "--simulator", "builtin")


def test_a_static_network_keeps_pins_and_state_in_place(weft, network, tmp_path):
    body = (
        "s [function=scatter, processor=2]; h [function=heavy]; t [function=ticket];"
        "g [function=gather, processor=1]; x -> s -> h -> t -> g -> y"
    )
    weft("sim", network(body, NO_COUNT), "--processors", 4, "--simulator", "builtin", "--calls", 5)
    orders = [re.findall(r"[a-z]+", order) for order in report(tmp_path)["dynamic"]["orders"]]
    assert "s" in orders[2]
    assert "g" in orders[1]
    assert all("h" in order for order in orders)
    assert sum("t" in order for order in orders) == 1


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (FOR + "m [function=mix]; x -> r -> m; x -> m; m -> s -> y; o [function=offset];"
         "x -> o; count -> o", "the body of the for at 'r' is joined to what lies outside it"),
        ("c [function=Case]; m [function=mix]; count -> c:control; x -> c; c:0 -> m; c:1 -> m;"
         "m -> y", "leaves only through an EndCase"),
        (CASE + "f [function=light]; x -> c; c:0 -> f -> e:0; e -> y", "lacks an arc to e:1"),
        (CASE + "f [function=light]; x -> f -> c; c -> e:0; e -> y", "must name a branch"),
        ("r [function=Repeater]; f [function=light]; n [function=narrow]; count -> n;"
         "x -> r -> f -> y", "lacks an arc to r:control"),
        ("r [function=Repeater]; s [function=SumOfN]; f [function=light]; l [function=less_one];"
         "count -> r:control; count -> l -> s:control; x -> r -> f -> s -> y", "different ports"),
        (FOR + "g [function=gather]; x -> r -> g -> s -> y", "inconsistent"),
        (FOR + "p [function=pair]; x -> p -> r -> s -> y", "SumOfN adds numbers"),
        (FOR + "w [function=widen]; f [function=light]; x -> w -> r -> f -> s -> y",
         "the same tokens are"),
        (FOR + "f [function=light, processor=2]; x -> r -> f -> s -> y", "numbered from 0 to 1"),
        (FOR + "f [function=light, distribution=uniform]; x -> r -> f -> s -> y",
         "borders no construct"),
        (CASE + 'c [distribution="list(0.2,0.3,0.5)"]; f [function=light]; x -> f -> c;'
         "c:0 -> e:0; c:1 -> e:1; e -> y", "is of 3 branches"),
        (LOOP + LOOP_ARCS + "n [function=narrow]; count -> n; t:true -> h:true; p -> t:control;"
         "p -> h:control", r"needs \[delay=1\]"),
        (LOOP + LOOP_ARCS + "n [function=narrow]; count -> n; p -> t:control;"
         "p -> h:control [delay=1]", "needs arcs to h:false and h:true"),
        ('a [network="net.dot"]; f [function=light]; l [function=less_one]; count -> l -> a:count;'
         "x -> a:x; a -> f -> y; g [function=light]; x -> g", "never ends"),
    ],
)  # fmt: skip
def test_a_wrong_topology_says_what_is_missing(weft, network, body, message):
    errors = weft("build", network(body), "--processors", 2, status=1).stderr
    assert errors.startswith("net.dot:3:")
    assert re.search(message, errors)


def test_an_unbounded_recursion_has_no_expected_latency(weft, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    path = tmp_path / "tree.dot"
    path.write_text(path.read_text().replace("uniform(1,4)", "geometric"))
    assert "no useful mean time" in weft("build", path, "--processors", 2).stderr
    assert report(tmp_path, "tree")["latency"]["expected"] is None


def nested_fors(depth):
    """Each level runs the next four times, with the token as its count."""
    levels = "".join(
        f"a{n} [function=scatter]; r{n} [function=Repeater]; s{n} [function=SumOfN];"
        f"b{n} [function=gather]; a{n} -> r{n}; a{n} -> r{n}:control; a{n} -> s{n}:control;"
        f"s{n} -> b{n}; {f'r{n - 1}' if n else 'x'} -> a{n}; b{n} -> {f's{n - 1}' if n else 'y'};"
        for n in range(depth)
    )
    return f"{levels} w [function=heavy]; r{depth - 1} -> w -> s{depth - 1}"


def test_nested_constructs_are_not_copied_at_every_level(weft, network, tmp_path):
    weft("build", network(nested_fors(4), NO_COUNT), "--processors", 4)
    orders = report(tmp_path)["dynamic"]["orders"]
    assert all(1 <= len(re.findall(r"\bw\b", order)) <= 4 for order in orders)


@pytest.mark.parametrize(
    ("body", "ends", "message"),
    [
        (nested_fors(33), NO_COUNT, "nest more than 32 deep"),
        (CASE + "f [function=light]; x -> f -> c; c:256 -> e:256; e -> y", ENDS, "256 branches"),
        ("m [function=mix]; x -> m -> y; m -> m [delay=1048576]", NO_COUNT, "1048576 words"),
        (
            "node [function=light]; x -> n0; n4096 -> y;"
            + "".join(f"n{n} -> n{n + 1};" for n in range(4096)),
            NO_COUNT,
            "more than 4096 times",
        ),
    ],
    ids=["nesting", "branches", "words", "batches"],
)
def test_limits(weft, network, body, ends, message):
    assert message in weft("build", network(body, ends), "--processors", 2, status=1).stderr
