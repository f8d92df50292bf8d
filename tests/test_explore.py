"""`weft explore`, and the `--unroll` that it varies."""

import csv
import json
import os
import pty
import shutil
import signal
import subprocess
import time
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
KERNELS = EXAMPLES / "kernels"
DIFFEQ = (EXAMPLES / "graphs/diffeq.dot", "--target", "textbook")
DOT_PRODUCT = """#include "size.h"
int dot(const short a[SIZE], const short b[SIZE]) {
  int sum = 0;
  for (int i = 0; i < SIZE; i++)
    sum += a[i] * b[i];
  return sum;
}
"""


@pytest.fixture
def explore(weft):
    """Gives the front's JSON, with the lines of progress under "progress"."""

    def run_explore(*arguments):
        result = weft("explore", "--format", "json", *arguments)
        return json.loads(result.stdout) | {"progress": result.stderr.splitlines()}

    return run_explore


@pytest.fixture
def dot(tmp_path):
    (tmp_path / "size.h").write_text("#define SIZE 32\n")
    (tmp_path / "dot.c").write_text(DOT_PRODUCT)
    return "dot.c"


@pytest.fixture
def launcher(tmp_path):
    """launcher(script) gives --launcher for a shell script that ends by running the point."""

    def make(script):
        (tmp_path / "my launcher").write_text(f'{script}\nexec "$@"\n')
        return "--launcher=sh 'my launcher'"

    return make


def count_reused(front):
    return sum(line.endswith("(reused)") for line in front["progress"])


def is_a_front(rows):
    return all(a["area"] < b["area"] and a["time_ns"] > b["time_ns"] for a, b in pairwise(rows))


@pytest.mark.parametrize("kernel", ["fir", "matmul"])
def test_the_front_has_five_points_that_span_ten_times(explore, kernel):
    rows = explore(KERNELS / f"{kernel}.c", "--points", 16)["rows"]
    assert len(rows) >= 5
    assert rows[0]["time_ns"] >= 10 * rows[-1]["time_ns"]
    assert is_a_front(rows)
    assert all(b["area"] >= 1.25 * a["area"] for a, b in pairwise(rows))


def test_the_textbook_front_is_the_known_one_whatever_the_jobs(explore, tmp_path):
    front = explore(*DIFFEQ, "--jobs", 1, "-o", "one")
    found = [(row["mul"], row["alu"], row["steps"]) for row in front["rows"]]
    assert found == [(1, 1, 13), (2, 1, 8), (2, 2, 7), (3, 2, 6)]
    assert len(front["rows"] + front["others"]) < len(front["progress"])  # the goals agree
    explore(*DIFFEQ, "--jobs", 5, "-o", "five")
    for name in ("diffeq_front.json", "diffeq_front.csv", "diffeq_front.svg"):
        assert (tmp_path / "one" / name).read_bytes() == (tmp_path / "five" / name).read_bytes()


@pytest.mark.parametrize("name", ["=cmd <script>'\"$(touch x)`.c", "-\x1b[2J'\\\n.c"])
def test_commands_rebuild_their_points(weft, run, dot, tmp_path, build_directory, name):
    (tmp_path / dot).rename(tmp_path / name)
    result = weft("explore", "-DNOTE='a b'", "--points=5", "-o", "out", "--", name)
    assert "\x1b" not in result.stdout + result.stderr
    rows = list(csv.DictReader((tmp_path / "out/dot_front.csv").read_text().splitlines()))
    assert len(rows) >= 2
    chart = set(ElementTree.parse(tmp_path / "out/dot_front.svg").getroot().itertext())
    for row in rows:
        assert row["command"] in result.stdout
        assert row["command"] in chart
        run("bash", "-c", row["command"], env={"PATH": f"{build_directory}:{os.environ['PATH']}"})
        explored = tmp_path / "out/dot_points" / row["name"] / "dot.v"
        assert (tmp_path / "weft-out/dot.v").read_bytes() == explored.read_bytes()
    assert not (tmp_path / "x").exists()


def test_an_option_fixes_its_axis(explore, dot):
    front = explore(dot, "--clock=8", "--optimize=speed", "--units=mul=2")
    points = front["rows"] + front["others"]
    assert len(points) > 1
    for point in points:
        fixed, _, varied = point["command"].partition(" --unroll ")
        assert fixed == "weft build dot.c --clock 8 --optimize speed --units mul=2"
        assert " " not in varied
    assert len(explore(dot, "--clock=8", "--units=mul=2", "--unroll=2")["progress"]) == 3


def test_latency_that_the_data_decides_goes_by_the_guess(weft):
    result = weft("explore", KERNELS / "gcd.c", "--points", 3)
    assert " ~" in result.stdout.splitlines()[2]


def test_a_point_that_cannot_be_built_is_noted_and_remembered(weft, dot, tmp_path):
    library = (EXAMPLES.parent / "techlib/xc7").read_text().replace("clock 10000", "clock 4600")
    (tmp_path / "fast").write_text(library)
    options = ("--target=fast", "--optimize=area", "--unroll=1", "--units=mul=1", "--points=2")
    assert "not built: area-2.3ns: no schedule" in weft("explore", dot, *options).stdout
    assert weft("explore", dot, *options).stderr.count("(reused)") == 2
    result = weft("explore", dot, "--budget=lut=1", "--points=2", status=1)
    assert "dot.c: error: no point can be built: the design needs" in result.stderr


def test_results_are_reused_only_while_nothing_changes(run, dot, tmp_path, build_directory):
    shutil.copy(build_directory / "weft", tmp_path / "weft")
    shutil.copy(EXAMPLES.parent / "techlib/xc7", tmp_path / "library")

    def is_reused(*options):
        result = run("./weft", "explore", dot, "--target=library", "--points=1", *options)
        return "(reused)" in result.stderr

    assert not is_reused()
    assert is_reused("--jobs=3", "--launcher=false")
    for name in (dot, "size.h", "library", "weft"):
        with (tmp_path / name).open("a") as file:
            file.write("\n")
        assert not is_reused(), name
    (tmp_path / "weft-out/dot_points/balanced-10ns/point.json").write_text("{")
    assert not is_reused()
    assert is_reused()
    assert not is_reused("-DOTHER")


def test_a_change_during_the_run_stops_it(weft, dot, launcher, tmp_path):
    result = weft("explore", dot, launcher("echo >> size.h"), status=1)
    assert "size.h changed during the exploration" in result.stderr
    assert list((tmp_path / "weft-out/dot_points").iterdir()) == []


def test_a_point_that_the_launcher_loses_is_tried_again(explore, launcher):
    losing = launcher('case "$*" in *speed*) echo "srun: error: node down" >&2; exit 1; esac')
    first = explore(*DIFFEQ, "--points=3", losing)
    assert first["others"][-1]["remark"] == "srun: error: node down"
    assert "another run tries them again" in first["progress"][-1]
    second = explore(*DIFFEQ, "--points=3")
    assert (count_reused(second), len(second["progress"])) == (2, 3)


def test_a_launcher_is_no_shell_command(weft, tmp_path):
    for text in ("srun 'open", "true; touch x", "$(touch x)", " "):
        assert "--launcher takes" in weft("explore", *DIFFEQ, "--launcher", text, status=2).stderr
    assert "cannot run absent" in weft("explore", *DIFFEQ, "--launcher=absent", status=1).stderr
    assert not (tmp_path / "x").exists()


def test_an_interruption_leaves_nothing_and_is_resumed(
    weft, explore, launcher, tmp_path, build_directory
):
    hanging = launcher(
        'case "$*" in *--units*) for last; do :; done; mkdir "$last"; touch "$last/half"\n'
        "  sleep 100 & echo $$ $! > new; mv new waiting; wait; esac"
    )
    words = [build_directory / "weft", "explore", *DIFFEQ, hanging, "--jobs=1"]
    with subprocess.Popen(
        words,
        cwd=tmp_path,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not (tmp_path / "waiting").exists() and process.poll() is None:
            time.sleep(0.02)
        rival = weft("explore", *DIFFEQ, status=None)
        process.send_signal(signal.SIGINT)
    assert "another `weft explore` is at work" in rival.stderr
    assert process.returncode == -signal.SIGINT
    assert not any(Path("/proc", id).exists() for id in (tmp_path / "waiting").read_text().split())
    assert [path.name for path in (tmp_path / "weft-out").iterdir()] == ["diffeq_points"]
    folders = (tmp_path / "weft-out/diffeq_points").iterdir()
    assert sorted(folder.name for folder in folders) == ["area", "balanced", "speed"]
    resumed = explore(*DIFFEQ)
    assert count_reused(resumed) == 3
    assert resumed["rows"] == explore(*DIFFEQ, "-o", "fresh")["rows"]


def test_progress_on_a_terminal_is_one_line(tmp_path, build_directory):
    reader, terminal = pty.openpty()
    words = [build_directory / "weft", "explore", *DIFFEQ, "--points=3"]
    subprocess.run(words, cwd=tmp_path, stdout=subprocess.DEVNULL, stderr=terminal, check=True)
    shown = b""
    while not shown.endswith(b"\n"):
        shown += os.read(reader, 4096)
    os.close(reader)
    os.close(terminal)
    assert shown.count(b"\n") == 1
    assert b"3 of 3 points" in shown


def test_synthesis_is_shown_beside_the_estimate(weft, explore, dot, tmp_path):
    options = (dot, "--synth", "--points=1", "--target=xc7")
    assert "est-area" in weft("explore", *options).stdout
    front = explore(*options)
    assert count_reused(front) == 2
    (row,) = front["rows"]
    report = json.loads((tmp_path / "weft-out/dot_points/balanced-10ns-synth/dot.json").read_text())
    assert row["measured"]
    assert row["lut"] == report["measured"]["area"]["lut"]
    assert row["estimated_area"] == explore(dot, "--points=1")["rows"][0]["area"]


@pytest.mark.parametrize(
    ("kernel", "copies"), [("fir", 1), ("fir", 4), ("fir", 32), ("matmul", 3), ("matmul", 8)]
)
def test_unroll_makes_so_many_copies(weft, tmp_path, kernel, copies):
    options = ("--unroll", copies, "--optimize=speed", "--simulator=builtin", "--calls=1")
    weft("sim", KERNELS / f"{kernel}.c", *options)
    operations = json.loads((tmp_path / f"weft-out/{kernel}.json").read_text())["operations"]
    assert sum(operation["class"] == "mul" for operation in operations) == copies


def test_a_pragma_comes_before_unroll(weft, dot, tmp_path):
    (tmp_path / dot).write_text(
        DOT_PRODUCT.replace("i++)", "i++) {\n#pragma HLS UNROLL factor=2").replace(
            "b[i];", "b[i]; }"
        )
    )
    weft("build", dot, "--unroll", 8)
    assert json.loads((tmp_path / "weft-out/dot.json").read_text())["loops"][0]["trip_count"] == 16
