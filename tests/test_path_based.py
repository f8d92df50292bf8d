"""Path-based scheduling: its states, its paths, and that its hardware co-simulates."""

import json

import pytest

PATH_BASED = ("--scheduler", "path-based")
OPTIONS = [
    (),
    ("--units", "mul=1,alu=2"),
    ("--target", "textbook"),
    ("--target", "textbook", "--units", "mul=1,alu=1"),
]
# Each arm makes one product; only one of them ever runs.
PRODUCTS = """
void products(_Bool c, unsigned a, unsigned b, unsigned d, unsigned x[2], unsigned y[2]) {
  if (c) x[0] = a * b; else y[1] = b * d;
}"""


@pytest.fixture
def build(weft, tmp_path):
    """build(source, *options) gives the JSON report and the summary."""

    def build_source(source, *options):
        summary = weft("build", source, "--verify", *options).stdout
        return json.loads((tmp_path / "weft-out" / f"{source.stem}.json").read_text()), summary

    return build_source


def write(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    return tmp_path / name


def branches_in_series(tmp_path, count):
    tests = "".join(f"  if (a >> {n} & 1) out[{n}] = b += a;\n" for n in range(count))
    head = f"unsigned series(unsigned long a, unsigned b, unsigned out[{count}])"
    return write(tmp_path, "series.c", f"{head} {{\n{tests}  return b;\n}}\n")


# With units to spare on an FPGA, `list` runs all arms at once, in as few states.
@pytest.mark.parametrize("options", [("--units", "alu=1"), *OPTIONS[2:]])
def test_needs_fewer_states_than_list(build, repository, options):
    source = repository / "tests/programs/branch_arms.c"
    by_paths, summary = build(source, *PATH_BASED, *options)
    by_list, _ = build(source, "--scheduler", "list", *options)
    assert by_paths["states"] < by_list["states"]
    assert by_list["paths"] is None
    cycles = [path["cycles"] for path in by_paths["paths"]["list"]]
    assert len(cycles) == by_paths["paths"]["count"] == 3
    assert (min(cycles), max(cycles)) == (by_paths["latency"]["min"], by_paths["latency"]["max"])
    assert max(cycles) <= by_list["latency"]["max"]
    assert f"cycles: {', '.join(map(str, cycles))}" in summary
    states = {state for path in by_paths["paths"]["list"] for state in path["states"]}
    assert len(states) == by_paths["states"]


@pytest.mark.parametrize("target", ["xc7", "textbook"])
def test_exclusive_operations_share_a_unit_in_one_state(build, tmp_path, target):
    source = write(tmp_path, "products.c", PRODUCTS)
    report, _ = build(source, *PATH_BASED, "--target", target, "--units", "mul=1")
    products = [each for each in report["operations"] if each["class"] == "mul"]
    assert len(products) == 2
    assert len({(each["block"], each["start"], each["unit"]) for each in products}) == 1
    assert report["units"]["mul"] == 1


def test_paths_break_at_back_edges(build, tmp_path):
    source = write(
        tmp_path,
        "walk.c",
        "int walk(const int a[64], int i) { do i = a[i & 63]; while (i > 0); return i; }",
    )
    report, _ = build(source, *PATH_BASED)
    paths = report["paths"]["list"]
    assert sorted((path["states"][0] == "entry_s0", path["returns"]) for path in paths) == [
        (False, False),
        (False, True),
        (True, False),
        (True, True),
    ]


@pytest.mark.parametrize("target", ["xc7", "textbook"])
def test_exponentially_many_paths(build, tmp_path, target):
    report, summary = build(branches_in_series(tmp_path, 40), *PATH_BASED, "--target", target)
    paths = report["paths"]
    assert (paths["count"], paths["list"]) == (2**40, None)
    assert f"too many to list; {paths['min_cycles']} to {paths['max_cycles']} cycles" in summary
    assert paths["max_cycles"] == report["latency"]["max"]


def test_a_graph_is_one_path_and_keeps_to_a_deadline(build, weft, repository):
    source = repository / "examples/graphs/butterfly.dot"
    options = (*PATH_BASED, "--target", "textbook")
    fastest, _ = build(source, *options)
    assert [path["cycles"] for path in fastest["paths"]["list"]] == [fastest["steps"]]
    relaxed, _ = build(source, *options, "--latency", 3 * fastest["steps"])
    assert relaxed["steps"] <= 3 * fastest["steps"]
    assert relaxed["units"]["mul"] < fastest["units"]["mul"]
    refusal = weft("build", source, *options, "--latency", fastest["steps"] - 1, status=None)
    assert refusal.returncode
    assert f"--latency {fastest['steps']}" in refusal.stderr


def test_pipelining_is_refused(weft, repository):
    source = repository / "examples/kernels/fir.c"
    assert "--pipeline" in weft("build", source, *PATH_BASED, "--pipeline", status=2).stderr


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("name", ["branch_arms", "switch_cases", "irreducible_loops"])
def test_co_simulates_without_combinational_loops(
    weft, lint_verilog, repository, tmp_path, name, options
):
    source = repository / f"tests/programs/{name}.c"
    weft("sim", source, "--simulator", "icarus", "--calls", 20, *PATH_BASED, *options)
    lint_verilog(tmp_path / f"weft-out/{name}.v")
