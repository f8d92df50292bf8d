"""The classic schedulers, their constraints, and `weft compare`."""

import json
import random
import re
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
DIFFEQ = EXAMPLES / "graphs/diffeq.dot"
FIR = EXAMPLES / "kernels/fir.c"
BOUNDS = ["asap", "alap"]
LIMITED = ["fcfs", "critical-path", "list", "force-directed"]
TEXTBOOK = ("--target", "textbook")


@pytest.fixture
def build(weft, tmp_path):
    """build(file or a graph's statements, scheduler, *options) gives the JSON report."""

    def build_report(source, scheduler, *options):
        if isinstance(source, str):
            (tmp_path / "g.dot").write_text(f"digraph g {{ {source} }}")
            source = tmp_path / "g.dot"
        weft("build", source, "--scheduler", scheduler, "--verify", *options)
        return json.loads((tmp_path / f"weft-out/{source.stem}.json").read_text())

    return build_report


def by_name(report, key):
    return {operation["name"]: operation[key] for operation in report["operations"]}


def test_distribution_graph(build):
    # The product fills steps 0 and 1, and the other one steps 1 and 2.
    graph = """first [label=add]; free [label=add]; last [label=add]; m [label=mul];
               n [label=mul]; first -> n; m -> last; free -> last;"""
    report = build(graph, "force-directed", *TEXTBOOK, "--latency", 3)
    graphs = {graph["class"]: graph["units"] for graph in report["blocks"][0]["distributions"]}
    assert graphs == {"alu": [1.5, 0.5, 1], "mul": [1, 2, 1]}
    assert by_name(report, "start")["free"] == 1
    assert report["units"]["alu"] == 1


def test_fcfs_depends_on_input_order_and_list_does_not(build):
    nodes = ["lone [label=add];", "head [label=add];", "tail [label=mul]; head -> tail;"]
    orders = [" ".join(nodes), " ".join([nodes[1], nodes[0], nodes[2]])]
    steps = {
        scheduler: [
            build(graph, scheduler, *TEXTBOOK, "--units", "alu=1")["steps"] for graph in orders
        ]
        for scheduler in ("fcfs", "list")
    }
    assert steps == {"fcfs": [4, 3], "list": [3, 3]}


def test_fcfs_follows_the_file_where_it_is_not_topological(build):
    graph = """early [label=mul]; late [label=mul]; p [label=add]; q [label=add];
               p -> late; q -> early;"""
    starts = by_name(build(graph, "fcfs", *TEXTBOOK, "--units", "mul=1"), "start")
    assert (starts["early"], starts["late"]) == (1, 3)


def test_list_counts_descendants_and_critical_path_steps(build):
    graph = """node [label=add]; wide -> {a b c}; deep;
               node [label=mul]; deep -> m -> n;"""
    for scheduler, first in (("list", "wide"), ("critical-path", "deep")):
        assert by_name(build(graph, scheduler, *TEXTBOOK, "--units", "alu=1"), "start")[first] == 0


@pytest.mark.parametrize("scheduler", BOUNDS)
def test_bounds_and_mobility(build, scheduler):
    report = build(DIFFEQ, scheduler, *TEXTBOOK)
    assert report["steps"] == 6
    assert by_name(report, "start") == by_name(report, scheduler)
    mobility = by_name(report, "mobility")
    assert [mobility[name] for name in ("damping", "spring", "rise", "new_x")] == [0, 1, 3, 4]


@pytest.mark.parametrize("scheduler", LIMITED)
def test_fewer_units_take_more_cycles(build, scheduler):
    cycles = [
        build(DIFFEQ, scheduler, *TEXTBOOK, "--units", units)["latency"]["max"]
        for units in ("mul=4,alu=2", "mul=2,alu=1", "mul=1,alu=1")
    ]
    # The critical path, the known optimum, and six products in turn with the one or two sums after.
    assert cycles[:2] == [6, 8]
    assert cycles[2] in (13, 14)


@pytest.mark.parametrize("scheduler", LIMITED)
def test_latency_buys_the_fewest_units(build, scheduler):
    report = build(DIFFEQ, scheduler, *TEXTBOOK, "--latency", 20)
    assert report["steps"] <= 20
    assert report["units"] == {"alu": 1, "mul": 1}
    assert build(DIFFEQ, scheduler, "--latency", 20)["units"]["mul"] == 1


@pytest.mark.parametrize("target", ["textbook", "xc7"])
@pytest.mark.parametrize(
    ("scheduler", "constraints"),
    [(name, ["--latency", "1"]) for name in ["auto", *BOUNDS, *LIMITED]]
    + [(name, ["--units", "mul=1", "--latency", "4"]) for name in LIMITED]
    + [(name, ["--units", "mul=1,alu=1"]) for name in BOUNDS],
)
def test_refusal_names_a_value_that_works(weft, tmp_path, target, scheduler, constraints):
    words = ["build", DIFFEQ, "--target", target, "--scheduler", scheduler, *constraints]
    message = weft(*words, status=1).stderr
    assert not (tmp_path / "weft-out").exists()
    weft(*words, *re.search(r"nearest that can be met is (--\w+) ([\w=,]+)", message).groups())


def test_named_scheduler_keeps_a_graph_as_drawn(build):
    graph = "node [label=add]; a -> b -> c -> d; p [label=mul]; d -> p;"
    assert set("abcdp") <= set(by_name(build(graph, "list"), "start"))


@pytest.mark.parametrize("scheduler", BOUNDS + LIMITED)
def test_loops_are_pipelined_only_on_request(build, scheduler):
    plain, overlapped = build(FIR, scheduler), build(FIR, scheduler, "--pipeline")
    assert overlapped["latency"]["max"] < plain["latency"]["max"]
    assert all(loop["interval"] == loop["depth"] for loop in plain["loops"])


def test_textbook_branch_takes_no_unit_to_invert_its_condition(build, tmp_path):
    (tmp_path / "f.c").write_text("void f(int a[4], int b) { if (b < a[0]) a[1] = b; }")
    report = build(tmp_path / "f.c", "list", *TEXTBOOK, "--units", "alu=1")
    assert [each["class"] for each in report["operations"]].count("alu") == 1


def test_too_many_steps_are_refused(weft, tmp_path):
    divisions = "".join(f"n{n + 1} [label=div]; n{n} -> n{n + 1};" for n in range(2000))
    (tmp_path / "g.dot").write_text(
        f"digraph g {{ node [width_bits=512 signed=false]; n0 [label=add]; {divisions} }}"
    )
    for words in (["g.dot", "--latency=1000000"], [FIR, "--latency=1000000", "--scheduler=alap"]):
        assert "limit of 1000000 steps" in weft("build", *words, status=1).stderr


def test_too_many_registers_are_refused(weft, tmp_path):
    (tmp_path / "f.c").write_text("""int f(unsigned a) {
  int s = 0;
  for (int i = 0; i < 2000; i++) {
#pragma HLS UNROLL
    unsigned p = a * (a + i);
#pragma HLS BIND_OP variable=p op=mul latency=1024
    s ^= p;
  }
  return s;
}""")
    message = weft("build", "f.c", "--scheduler=asap", status=1).stderr
    assert re.match(r"f.c:\d+:\d+: error: .* limit of 2000000 registers and wires", message)


def random_graph(seed):
    chance = random.Random(seed)
    lines = ["digraph g { node [width_bits=12];"]
    for node in range(24):
        label = chance.choice(["add", "add", "sub", "mul", "mul", "xor", "lt", "div"])
        lines.append(f"n{node} [label={label}];")
        lines += [f"n{chance.randrange(node)} -> n{node};" for _ in range(min(node // 4, 2))]
    return "\n".join([*lines, "}"])


@pytest.mark.parametrize("target", ["textbook", "xc7"])
@pytest.mark.parametrize(
    ("scheduler", "constraint"),
    [(name, "--latency=120") for name in BOUNDS + LIMITED]
    + [(name, "--units=mul=1,alu=2") for name in LIMITED],
)
def test_random_graph_cosimulates(weft, tmp_path, target, scheduler, constraint):
    (tmp_path / "g.dot").write_text(random_graph(target + scheduler + constraint))
    options = ["--target", target, "--scheduler", scheduler, constraint]
    simulator = "icarus" if scheduler == "list" else "builtin"  # all share one printer
    weft("sim", "g.dot", *options, "--verify", "--simulator", simulator, "--calls", 10)


def test_compare_picks_a_limit_and_agrees_with_build(weft, build, tmp_path):
    heading, columns, *lines = weft("compare", DIFFEQ, *TEXTBOOK).stdout.splitlines()
    assert not (tmp_path / "weft-out").exists()
    assert "--units alu=1,mul=2 (chosen" in heading
    rows = {
        line.split()[0]: dict(zip(columns.split(), line.split(), strict=False)) for line in lines
    }
    assert set(rows) >= {"auto", *BOUNDS, *LIMITED}
    assert [line.split()[0] for line in lines if "exceeds --units" in line] == BOUNDS
    for scheduler in LIMITED:
        report = build(DIFFEQ, scheduler, *TEXTBOOK, "--units", "alu=1,mul=2")
        assert int(rows[scheduler]["steps"]) == report["steps"]
        assert int(rows[scheduler]["mul"]) == report["units"]["mul"]


def test_compare_refuses_what_no_scheduler_meets(weft):
    assert "--latency 6" in weft("compare", DIFFEQ, *TEXTBOOK, "--latency", 5, status=1).stderr
