"""weft among its tools and files: Ctrl-C, a full disk, missing programs and awkward paths."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parent
MAC = TESTS.parent / "examples/graphs/mac.dot"
ICARUS = ("--simulator", "icarus", "--calls", "3")
AWKWARD = "a b'c\"d$e#f;é日"


def files_under(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture
def start(build_directory, tmp_path):
    """start(*arguments, **variables) gives a running weft that Ctrl-C can stop."""
    return lambda *words, **variables: subprocess.Popen(
        [build_directory / "weft", *words],
        cwd=tmp_path,
        env=os.environ | variables,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@pytest.fixture
def stand_in(tmp_path):
    """stand_in(name, script) gives a PATH on which that script takes the place of a program."""

    def write(name, script):
        path = tmp_path / "tools" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return f"{path.parent}:{os.environ['PATH']}"

    return write


@pytest.fixture
def limited(run, build_directory):
    """limited(kilobytes, *arguments) gives the errors of a weft that can write no larger file."""
    return lambda kilobytes, *words, **options: (
        run(
            *(
                "bash",
                "-c",
                f'ulimit -f {kilobytes} && exec "$@"',
                "bash",
                build_directory / "weft",
            ),
            *words,
            status=1,
            **options,
        ).stderr
    )


def assert_gone(identifiers):
    assert identifiers
    assert not any(Path("/proc", identifier).exists() for identifier in identifiers)


@pytest.mark.parametrize("request_to_stop", [signal.SIGINT, signal.SIGTERM])
def test_no_process_outlives_an_interrupt(start, request_to_stop):
    source = TESTS / "sim/waits.c"
    with start("sim", source, "--testbench", source, *ICARUS) as process:
        waiting = next(line for line in process.stdout if line.startswith("waiting"))
        process.send_signal(request_to_stop)
        assert process.wait() == -request_to_stop
    assert_gone(waiting.split()[1:])


@pytest.mark.parametrize(
    ("words", "tool", "products"),
    [
        (["synth"], "yosys", ["mac_synth/cells.json", "mac_synth/map.log"]),
        (["sim", "--vcd", *ICARUS], "vvp", ["mac_sim/build/waveform.vcd"]),
    ],
    ids=["synth", "sim"],
)
def test_an_interrupted_tool_leaves_nothing(weft, start, stand_in, tmp_path, words, tool, products):
    out, sign = tmp_path / "weft-out", tmp_path / "waiting"
    weft("sim", MAC, "--vcd", *ICARUS)
    (out / "mac_synth").mkdir()
    (out / "mac_synth/cells.json").write_text("earlier")
    earlier = files_under(out)
    halves = " ".join(f"'{out / product}'" for product in products)
    path = stand_in(
        tool,
        f"echo half | tee {halves} $(mktemp)\n"
        f"sleep 100 & echo $$ $! > '{sign}.new'; mv '{sign}.new' '{sign}'; wait",
    )
    (tmp_path / "temporary").mkdir()
    with start(*words, MAC, PATH=path, TMPDIR=str(tmp_path / "temporary")) as process:
        while not sign.exists() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.wait() == -signal.SIGINT
    assert_gone(sign.read_text().split())
    assert not files_under(tmp_path / "temporary")
    later = files_under(out)
    assert {path.name for path in later.keys() - earlier.keys()} <= {"mac.v", "map.ys"}
    assert all(later[path] == text for path, text in earlier.items() if path.suffix != ".vvp")


@pytest.mark.parametrize("command", ["build", "graph", "explore", "synth", "sim"])
def test_a_failed_write_leaves_earlier_outputs_whole(weft, limited, tmp_path, command):
    source = MAC.with_name("butterfly.dot")
    weft("build", source)
    earlier = files_under(tmp_path / "weft-out")
    assert "File too large" in limited(1, command, source, "--clock", 7)
    later = files_under(tmp_path / "weft-out")
    assert all(later[path] == earlier.get(path, False) for path in later)


def test_the_c_is_not_blamed_for_a_limit_on_file_sizes(limited):
    errors = limited(1, "build", TESTS / "sim/offset.c")
    assert "clang cannot write its output: File too large" in errors


def test_an_exploration_ends_when_a_point_finds_no_room(weft, stand_in, tmp_path):
    script = 'case "$*" in *speed*) ulimit -f 1; esac; exec "$@"'
    path = stand_in("cramped", script)
    result = weft("explore", MAC, "--launcher=cramped", env={"PATH": path}, status=1)
    assert "error: cannot write in weft-out/mac_points/speed-10ns" in result.stderr
    assert not list(tmp_path.glob("weft-out/mac_front*"))


def test_a_tool_that_cannot_write_leaves_its_earlier_product(limited, stand_in, tmp_path):
    cells = tmp_path / "weft-out/mac_synth/cells.json"
    cells.parent.mkdir(parents=True)
    cells.write_text("earlier")
    path = stand_in("yosys", "exec yes > cells.json")
    assert "yosys cannot write in weft-out/mac_synth" in limited(
        64, "synth", MAC, env={"PATH": path}
    )
    assert cells.read_text() == "earlier"
    assert {path.name for path in cells.parent.iterdir()} == {"cells.json", "mac.v", "map.ys"}


@pytest.mark.parametrize("words", [["--version"], ["build", MAC], ["compare", MAC]], ids=str)
def test_full_standard_output_is_an_error(run, build_directory, words):
    result = run("sh", "-c", '"$@" > /dev/full', "sh", build_directory / "weft", *words, status=1)
    assert "cannot write to standard output" in result.stderr


@pytest.mark.parametrize(
    ("words", "present", "advice"),
    [
        ("sim", "", "install make"),
        ("sim", "make", "install verilator"),
        ("sim", "make verilator", "install g++"),
        ("sim --simulator icarus", "make", "install iverilog"),
        ("sim --netlist", "make verilator g++", "install yosys"),
        ("synth", "", "install yosys"),
        ("synth --target ice40", "yosys", "install nextpnr-ice40"),
        ("explore --synth", "", "install yosys"),
        ("graph --format svg", "", "install graphviz"),
    ],
)
def test_a_missing_tool_is_named_before_any_work(weft, stand_in, tmp_path, words, present, advice):
    for name in present.split():
        stand_in(name, "exit 1")
    result = weft(
        *words.split(), MAC, env={"PATH": str(tmp_path / "tools"), "CXX": "g++"}, status=1
    )
    assert f"sudo apt-get {advice}\n" in result.stderr
    assert not (tmp_path / "weft-out").exists()


@pytest.mark.parametrize(
    "words",
    [
        ["sim", "--vcd", "--calls", 3],
        ["sim", "--vcd", *ICARUS],
        ["synth", "--target", "ice40"],
        ["explore", "--points", 2],
    ],
    ids=["verilator", "icarus", "synth", "explore"],
)
def test_awkward_paths(weft, run, tmp_path, words):
    here, temporary, home = (tmp_path / f"{name} {AWKWARD}" for name in ("here", "tmp", "home"))
    for folder in (here, temporary, home):
        folder.mkdir()
    source, out = f"@{AWKWARD} $(x).c", f"-{AWKWARD}"
    (here / source).write_text("char f(char x) { return x ^ x >> 1; }\n")
    cache = run("ccache", "--get-config", "cache_dir").stdout.strip()
    variables = {"TMPDIR": str(temporary), "HOME": str(home), "CCACHE_DIR": cache}
    weft(*words, source, "-o", out, cwd=here, env=variables)
    assert sorted(path.name for path in here.iterdir()) == [out, source]
    assert not files_under(temporary)
    if "--vcd" in words:
        waveform = (here / out / "f.vcd").read_text()
        assert "ap_return" in waveform
        assert waveform.count("\n#") > 20


def test_a_table_is_among_the_dependencies(weft, tmp_path):
    shutil.copy(TESTS / "likely/counts.txt", tmp_path)
    (tmp_path / "f.c").write_text(
        "int f(int n) {\n  int sum = 0;\n  for (int i = 0; i < n; i++) {\n"
        "#pragma HLS DISTRIBUTION trips=table(counts.txt)\n    sum ^= sum + i;\n  }\n"
        "  return sum;\n}\n"
    )
    weft("build", "f.c", "--depfile")
    assert "counts.txt:" in (tmp_path / "weft-out/f.d").read_text().split()
    weft("explore", "f.c", "--points=1")
    assert "(reused)" in weft("explore", "f.c", "--points=1").stderr
    (tmp_path / "counts.txt").write_text("3 1\n")
    assert "(reused)" not in weft("explore", "f.c", "--points=1").stderr


def test_an_input_without_end_is_refused(run, build_directory, tmp_path):
    (tmp_path / "endless.dot").symlink_to("/dev/stdin")
    result = run("sh", "-c", 'yes | "$0" build endless.dot', build_directory / "weft", status=1)
    assert "larger than 256 MB" in result.stderr
