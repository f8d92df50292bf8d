"""Schedules, allocations and storage of recurrences, against known answers and brute force."""

import itertools
import json
import random
import re
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parent.parent / "examples/recurrences"


@pytest.fixture
def analyze(weft, tmp_path):
    """analyze(an example's name or a system's text, *options) gives the CompletedProcess."""

    def run_graph(system, *options, status=0):
        path = EXAMPLES / f"{system}.sure"
        if ";" in system:
            path = tmp_path / "system.sure"
            path.write_text(system)
        return weft("graph", path, *options, status=status)

    return run_graph


def lines(result, heading):
    found = re.search(rf"^  {heading} +(.*(?:\n {{11}}.*)*)", result.stdout, re.M)
    return [line.strip() for line in found[1].split("\n")] if found else []


def times(result):
    return [line.split(" at ")[1] for line in lines(result, "time")]


def value(function, **names):
    return eval(re.sub(r"(\d)([a-zA-Z])", r"\1*\2", function), names)


@pytest.mark.parametrize("size", [10, 1000000])
@pytest.mark.parametrize(
    ("name", "kind", "schedule", "steps"),
    [
        ("linear", "linear", ["i + j"], "2N - 1"),
        ("shifted", "shifted linear", ["i + 2j", "i + 2j + 1"], "3N - 1"),
        ("slopes", "variable-dependent", ["i", "i + 2j + 1"], "3N - 1"),
    ],
)
def test_known_optima(analyze, name, kind, schedule, steps, size):
    result = analyze(name, f"-DN={size}")
    assert lines(result, "class") == [f"{kind}, {value(steps, N=size)} steps"]
    assert times(result) == schedule


@pytest.mark.parametrize("name", ["two_dimensional", "three_indices"])
def test_two_dimensions_of_time(analyze, name):
    result = analyze(name)
    assert lines(result, "class") == ["multidimensional"]
    assert [time.count(",") for time in times(result)] == [1, 1]
    assert times(analyze(name, "-DN=1000000")) == times(result)


SOLVE = """param N = 8;
input int L[N, N], b[N];
output int out[N];
local int s[i, j : 0 <= j <= i < N], x[N];
s[i, 0] = b[i];
s[i, j : j > 0] = s[i, j - 1] - L[i, j - 1] * x[j - 1];
x[i] = s[i, i] + 1;
out[i] = x[i];
"""


def test_triangular_solve_that_is_not_uniform(analyze):
    assert lines(analyze(SOLVE), "class") == ["shifted linear, 22 steps"]
    assert lines(analyze("triangular_solve"), "class") == ["shifted linear, 22 steps"]


def test_reads_that_cannot_be_made_uniform(analyze):
    result = analyze("""param N = 64; input int a[N]; output int r; local int X[i : 1 <= i < 2 * N];
        X[i : i >= N] = a[i - N]; X[i : i < N] = X[2 * i] + X[2 * i + 1]; r = X[1];""")
    assert times(result) == ["-i + N - 1"]
    assert "not constant" in lines(result, "array")[0]


def test_localised_inputs_do_not_spoil_the_class(analyze):
    assert lines(analyze("edit_distance"), "class") == ["linear, 15 steps"]
    result = analyze("matmul", "--schedule", "i + j + 2k")
    assert lines(result, "class")[0].startswith("linear, as given")
    assert times(result) == ["i + j + 2k", "i + j + 2k - 1", "i + j + 2k - 1"]


def test_copies_do_not_spoil_the_class(analyze):
    result = analyze("""param N = 6;
        input int a[N, N], edge[N];
        output int out[N, N];
        local int copy[N, N], X[i, j : -1 <= i < N && -1 <= j < N];
        copy[i, j] = a[i, j];
        X[-1, j : j >= 0] = edge[j];
        X[i, -1] = 0;
        X[i, j : i >= 0 && j >= 0] = X[i - 1, j] + X[i, j - 1] + copy[i, j];
        out[i, j] = X[j, N - 1 - i];""")
    assert lines(result, "class") == ["linear, 11 steps"]
    assert times(result) == ["i + j - 1", "i + j"]


def one_index(*equations):
    return "param N = 100; input int a; output int r; local int X[N];\n" + "\n".join(equations)


@pytest.mark.parametrize(
    ("equations", "message"),
    [
        (["X[i] = X[i] + a;"], "the cycle is X[0] -> X[0]\n"),
        (["X[i] = (X[i + 2] else a) + (X[i - 1] else a);"], "X[0] -> X[2] -> X[1] -> X[0]\n"),
        (["X[i] = (X[i + 23] else a) + (X[i - 19] else a);"], "X[0] -> X[23] -> "),
        (["X[i] = (X[i + 1] else X[0]) + a;"], "X[11] -> X[12] -> ... -> X[0]\n"),
    ],
)
def test_a_cycle_is_shown(analyze, equations, message):
    error = analyze(one_index(*equations, "r = X[0];"), status=1).stderr
    assert "system.sure:2:" in error
    assert "cannot be computed" in error
    assert message in error


def test_no_schedule_is_not_a_cycle(analyze):
    outwards = ["X[i : i < 9] = X[i + 1] + 1;", "X[9] = a + 1;", "X[i : i > 9] = X[i - 1] + 1;"]
    error = analyze(one_index(*outwards, "r = X[0];"), status=1).stderr
    assert "no affine schedule" in error
    assert "cannot be computed" not in error


def test_too_large_a_search_is_refused(analyze):
    """Each variable must wait for all of the one before, so its time has each parameter."""
    parameters = ", ".join(f"P{index} = 2" for index in range(20))
    system = f"param {parameters}; output int r; local int X0[P0]; X0[i] = 1;" + "".join(
        f"local int X{n}[P0]; X{n}[i] = (X{n}[i - 1] else 0) + X{n - 1}[P0 - 1];"
        for n in range(1, 14)
    )
    error = analyze(system + "r = X13[0];", status=1).stderr
    assert "the limit of 500 unknowns" in error


@pytest.mark.parametrize(
    ("name", "schedule", "kind"),
    [
        ("linear", "2*(i + j) + j*3 - N", "linear"),
        ("slopes", "X: i; i + 2j + 1", "variable-dependent"),
        ("two_dimensional", "X: i + j, i; Y: i + j, i + 2j + 1", "multidimensional"),
        ("three_indices", "a: i + j, k; b: i + j, -k", "multidimensional"),
        ("three_indices", "a: 2i + 1, k; b: 2i, -k", "multidimensional"),
    ],
)
def test_legal_schedule_is_taken(analyze, name, schedule, kind):
    assert lines(analyze(name, "--schedule", schedule), "class")[0].startswith(f"{kind}, as given")


@pytest.mark.parametrize(
    ("name", "option", "text", "message"),
    [
        (
            "slopes",
            "--schedule",
            "X: i; Y: i + j + 1",
            "Y[i, j] on Y[i + 1, j - 1]: Y[0, 1] is at time 2, but reads Y[1, 0], which is at",
        ),
        ("slopes", "--schedule", "X: i", "gives 'Y' no time"),
        ("slopes", "--schedule", "X: i; Y: i, j", "different numbers of dimensions"),
        ("slopes", "--schedule", "Z: i", "'Z', which is not a local"),
        ("linear", "--schedule", "i * j", "not understood from 'j'"),
        ("linear", "--basis", "i - j, j", "--basis breaks the dependence"),
        ("linear", "--basis", "i + j", "an entry for each index"),
        ("linear", "--basis", "i + j, 2i + j", "past the nearest neighbours"),
        ("linear", "--projection", "1,-1", "the same time"),
        ("linear", "--projection", "0,0", "not all zero"),
        ("slopes", "--projection", "1,0", "no array"),
    ],
)
def test_illegal_choice_is_refused(analyze, name, option, text, message):
    assert message in analyze(name, option, text, status=1).stderr


def test_change_of_basis(analyze):
    result = analyze("shifted", "--basis", "i + 2j, i")
    assert times(result) == ["i + 2j", "i + 2j + 1"]
    assert lines(result, "place") == ["cell (i), by projection along (0, 1)"]
    assert "X[t, p] = 3 * X[t - 1, p - 1] + Y[t - 1, p]" in result.stdout


@pytest.mark.parametrize(
    ("options", "place"),
    [
        ([], "cell (i, j), by projection along (0, 0, 1)"),
        (["-DN=64", "--array", "8x8"], "cell (i, j), by projection along (0, 0, 1)"),
        (["-DN=64", "-DM=4", "-DK=4"], "cell (j, k), by projection along (1, 0, 0)"),
        (["--projection", "0,1,0"], "cell (i, k), by projection along (0, 1, 0)"),
    ],
)
def test_allocation_of_a_matrix_product(analyze, options, place):
    assert lines(analyze("matmul", *options), "place") == [place]


def test_dependence_graph(analyze, tmp_path):
    analyze("shifted")
    picture = (tmp_path / "weft-out/shifted_dependences.dot").read_text()
    assert sorted(re.findall(r"\(\d, \d\)", picture)) == ["(0, 0)", "(0, 1)", "(1, 0)", "(1, 0)"]


def test_json(weft, tmp_path):
    weft("build", EXAMPLES / "linear.sure")
    report = json.loads((tmp_path / "weft-out/linear.json").read_text())["systolic"]
    assert (report["class"], report["steps"], report["parameters"]) == ("linear", 11, {"N": 6})
    links = sorted((row["link"], row["delay"]) for row in report["dependences"] if "link" in row)
    assert links == [([0], 1), ([1], 1)]
    [corner] = report["corners"]
    assert sorted(corner["points"]) == [[i, j, i + j] for i in range(6) for j in range(6)]


SIDE = 7
SQUARE = list(itertools.product(range(SIDE), repeat=2))


def random_reads(generator):
    """For each of X and Y, the variables that it reads and at what distances."""
    distances = [(0, 0), (1, 0), (0, 1), (1, 1), (1, -1), (-1, 1), (0, -1), (2, -1), (-1, 0)]
    return {
        name: [(generator.choice("XY"), generator.choice(distances)) for _ in range(2)]
        for name in "XY"
    }


def system_of(reads):
    text = f"param N = {SIDE}; input int a; output int r; local int X[N, N], Y[N, N];\n"
    for name, sources in reads.items():
        terms = [f"({source}[i + {-di}, j + {-dj}] else a)" for source, (di, dj) in sources]
        text += f"{name}[i, j] = {' + '.join(terms)};\n"
    return text.replace("+ -", "- ") + "r = X[0, 0] + Y[0, 0];\n"


def edges_of(reads):
    return {
        ((name, i, j), (source, i - di, j - dj))
        for name, sources in reads.items()
        for source, (di, dj) in sources
        for i, j in SQUARE
        if (i - di, j - dj) in SQUARE
    }


def least_linear_steps(reads):
    slopes = itertools.product(range(-6, 7), repeat=2)
    distances = [distance for sources in reads.values() for _, distance in sources]
    legal = [(a, b) for a, b in slopes if all(a * di + b * dj >= 1 for di, dj in distances)]
    return min(((abs(a) + abs(b)) * (SIDE - 1) + 1 for a, b in legal), default=None)


def check_storage(result, edges, time):
    readers = {point: [] for point in time}
    for reader, read in edges:
        readers[read].append(reader)
    for name, rows, columns in re.findall(r"(\w) (\d+) x (\d+)", lines(result, "storage")[0]):
        for one, other in itertools.combinations([(name, *point) for point in SQUARE], 2):
            if (one[1] - other[1]) % int(rows) == (one[2] - other[2]) % int(columns) == 0:
                old, new = sorted([one, other], key=time.get)
                assert all(user == new or time[user] < time[new] for user in [old, *readers[old]])


@pytest.mark.parametrize("seed", range(16))
def test_random_uniform_system(analyze, seed):
    reads = random_reads(random.Random(seed))
    edges = edges_of(reads)
    result = analyze(system_of(reads), status=None)
    if result.returncode:
        found = re.findall(r"(\w)\[(\d), (\d)\]", result.stderr.split("the cycle is")[1])
        cycle = [(name, int(i), int(j)) for name, i, j in found]
        assert cycle[0] == cycle[-1]
        assert set(itertools.pairwise(cycle)) <= edges
        return
    time = {
        (name, i, j): value(f"({function},)", i=i, j=j, N=SIDE)
        for name, function in zip("XY", times(result), strict=True)
        for i, j in SQUARE
    }
    assert all(time[reader] > time[read] for reader, read in edges)
    steps = least_linear_steps(reads)
    [kind] = lines(result, "class")
    assert kind == f"linear, {steps} steps" if steps else not kind.startswith("linear")
    check_storage(result, edges, time)
