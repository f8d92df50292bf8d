"""Designs that are joined from tasks: queues, calls, limits, deadlocks and reports."""

import json
import re
from pathlib import Path

import pytest

JOINED = Path(__file__).parent / "joined"
MASK = Path(__file__).parent.parent / "examples/image_pipeline/mask.c"
UNEVEN = JOINED / "uneven.c"


def report_in(folder):
    [path] = (folder / "weft-out").glob("*.json")
    return json.loads(path.read_text())


def cycle_range(result):
    return tuple(map(int, re.search(r"min (\d+), max (\d+)", result.stdout).groups()))


def crossed(count, depth, varies):
    return [JOINED / "crossed.c", f"-DCOUNT={count}", f"-DDEPTH={depth}", f"-DVARIES={varies}"]


def write_delay_line(folder, tokens):
    values = ", ".join(str(7 * token + 1) for token in range(tokens))
    (folder / "line.dot").write_text(f"""digraph line {{
      x [label=input]; y [label=output];
      first [function=spread]; last [function=gather];
      x -> first; last -> y;
      first:early -> last:early;
      first:late -> last:late [delay={tokens}, init="{values}"];
    }}""")
    return ["line.dot", JOINED / "actors.c"]


@pytest.mark.parametrize(
    ("tokens", "target", "storage"),
    [
        (1, "xc7", "LUT RAM"),
        (5, "ice40", "registers"),
        (170, "xc7", "block RAM"),
    ],
)
def test_queue_starts_with_its_tokens_and_passes_a_word_a_cycle(
    weft, lint_verilog, tmp_path, tokens, target, storage
):
    design = [*write_delay_line(tmp_path, tokens), "--target", target, "--simulator", "icarus"]
    weft("sim", *design, "--calls", tokens + 50)  # with stalls, and a reset in the first call
    steady = weft("sim", *design, "--calls", 30, "--stalls", 0)
    assert "interval: 1.00 cycles" in steady.stdout
    report = report_in(tmp_path)
    assert report["interval"] == 1
    assert [link["storage"] for link in report["links"] if link["initial_tokens"]] == [storage]
    if storage == "block RAM":
        lint_verilog(tmp_path / "weft-out/line.v")


def test_latency_is_exact_where_no_data_steers(weft, tmp_path):
    result = weft("sim", *crossed(40, 40, 0), "--simulator", "builtin", "--calls", 4, "--verify")
    latency = report_in(tmp_path)["latency"]
    assert cycle_range(result) == (latency["min"], latency["max"])
    assert latency["min"] > 2 * 40, "the reader can only start when the writer has ended"


def test_latency_is_bounded_where_data_steers(weft, tmp_path):
    result = weft("sim", *crossed(300, 301, 3), "--simulator", "builtin", "--calls", 6)
    fewest, most = cycle_range(result)
    latency = report_in(tmp_path)["latency"]
    assert latency["min"] <= fewest < most <= (latency["max"] or most)
    assert latency["expected"] is None


@pytest.mark.parametrize("simulator", ["builtin", "icarus", "verilator"])
def test_deadlock_says_who_waits_for_whom(weft, simulator):
    endless = ["--max-cycles", 2_000_000_000]
    result = weft("sim", *crossed(16, 4, 3), "--simulator", simulator, *endless, status=1)
    assert re.search(
        r"FAIL: call 1: the tasks deadlock\n"
        r"  send \(.*crossed.c:9\) waits for receive to read 'words', which is full\n"
        r"  receive \(.*crossed.c:16\) waits for send to write 'total', which is empty\n"
        r"raise the depth of 'words' above \d\n",
        result.stdout,
    )


def test_build_warns_of_a_certain_deadlock(weft):
    result = weft("build", *crossed(16, 4, 0))
    assert "the tasks will deadlock" in result.stderr
    assert "raise the depth of 'words' above 4" in result.stderr
    assert "no call ends" in result.stdout


@pytest.mark.parametrize("control", ["ap_ctrl_chain", "s_axilite"])
def test_shell_works_round_tasks(weft, lint_verilog, tmp_path, control):
    design = [JOINED / "stages.c", f"-DCONTROL={control}", "-DPORT=axis"]
    weft("sim", *design, "--simulator", "icarus", "--calls", 12)
    assert len(report_in(tmp_path)["tasks"]) == 2
    lint_verilog(tmp_path / "weft-out/stages.v")


def test_free_running_tasks_go_on_to_the_next_call(weft, tmp_path):
    design = [JOINED / "stages.c", "-DCONTROL=ap_ctrl_none", "-DPORT=axis", "--optimize", "speed"]
    weft("sim", *design, "--simulator", "icarus", "--calls", 20)
    result = weft("sim", *design, "--simulator", "icarus", "--calls", 20, "--stalls", 0)
    report = report_in(tmp_path)
    assert f"interval: {report['interval']:.2f} cycles" in result.stdout
    assert report["interval"] < report["latency"]["min"]


def test_task_with_time_to_spare_shares_its_multipliers(weft, tmp_path):
    weft("sim", UNEVEN, "--simulator", "builtin", "--calls", 2)
    report = report_in(tmp_path)
    short, long = report["tasks"]
    assert report["bottleneck"] == long["name"]
    assert short["units"]["mul"] == 1
    assert report["latency"]["max"] == long["cycles"]


def test_budget_holds_for_all_tasks_together(weft, tmp_path):
    weft("build", UNEVEN, "--budget", "dsp=2")
    report = report_in(tmp_path)
    assert [task["area"]["dsp"] for task in report["tasks"]] == [1, 1]


def test_tasks_share_no_units(weft, tmp_path):
    network = write_delay_line(tmp_path, 1)
    assert "--units alu=2" in weft("build", *network, "--units", "alu=1", status=1).stderr
    weft("build", *network, "--units", "alu=2")
    assert report_in(tmp_path)["units"]["alu"] == 2


def test_report_lists_tasks_and_links(weft, tmp_path):
    weft("build", MASK, "-DWIDTH=16", "-DHEIGHT=8")
    report = report_in(tmp_path)
    names = [task["name"] for task in report["tasks"]]
    assert names == ["scale", "blur", "threshold"]
    assert [(link["from"], link["to"]) for link in report["links"]] == [
        ("scale", "blur"),
        ("blur", "threshold"),
    ]
    for key in ("blocks", "loops", "operations"):
        assert {entry["task"] for entry in report[key]} == set(names)
    assert report["units"]["mul"] == sum(task["units"]["mul"] for task in report["tasks"])
    assert report["area"]["ff"] > sum(task["area"]["ff"] for task in report["tasks"])


def test_pictures_show_every_task(weft, tmp_path):
    for kind in ("tasks", "fsm", "datapath"):
        weft("graph", *crossed(8, 8, 0), "--kind", kind)
        picture = (tmp_path / f"weft-out/crossed_{kind}.dot").read_text()
        assert "send" in picture
        assert "receive" in picture
    assert "the slowest: send" in weft("graph", *crossed(8, 8, 0), "--kind", "schedule").stdout
    plain = MASK.parent.parent / "kernels/gcd.c"
    assert (
        "not built as concurrent tasks" in weft("graph", plain, "--kind", "tasks", status=1).stderr
    )
