"""`weft compare` by goal, by target and on saved reports, in each format."""

import csv
import io
import json
import re
import unicodedata
from pathlib import Path
from xml.etree import ElementTree

import pytest

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
FIR = EXAMPLES / "kernels/fir.c"
DIFFEQ = EXAMPLES / "graphs/diffeq.dot"
REPORT = {
    "top": "f",
    "target": "xc7",
    "clock_ns": 10.0,
    "latency": {"min": 100, "max": 100, "expected": 100},
    "area": {"lut": 40, "ff": 20, "dsp": 1, "bram": 0},
}
MEASURED = {"area": {"lut": 50, "ff": 20, "dsp": 2, "bram": 0}, "period_ns": 12.5, "fits": True}
HOSTILE = ['=cmd|" calc"!A0', "<script>alert('&')", "+1,2", "-x", "@sum", "\tt", "\rr\n\x1b[2J\x9b"]


@pytest.fixture
def rows(weft):
    def compare(*arguments):
        return json.loads(weft("compare", "--format", "json", *arguments).stdout)["rows"]

    return compare


@pytest.fixture
def save(tmp_path):
    def save_report(name, **changes):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps(REPORT | changes, indent=2))
        return name

    return save_report


def has_controls(text):
    return any(unicodedata.category(letter) == "Cc" for letter in text.replace("\n", ""))


@pytest.mark.parametrize(
    ("by", "option", "source", "names"),
    [
        ("goal", "--optimize", FIR, ["area", "balanced", "speed"]),
        ("target", "--target", DIFFEQ, ["xc7", "ecp5", "ice40"]),
    ],
)
def test_rows_agree_with_builds(weft, rows, tmp_path, by, option, source, names):
    compared = rows(source, "--by", by)
    assert [row["name"] for row in compared] == names
    assert list(tmp_path.iterdir()) == []
    for name in names:
        weft("build", source, option, name, "-o", name)
    for row, saved in zip(compared, rows(*names), strict=True):
        assert saved["name"] == f"{row['name']}/{source.stem}.json"
        for key in ("target", "clock_ns", "max_cycles", "time_ns", "area", "lut", "dsp", "mul"):
            assert row[key] == saved[key], key
        assert row["time_ns"] == row["max_cycles"] * max(row["clock_ns"], row["period_ns"])


def test_a_named_target_joins_the_families(rows):
    assert rows(DIFFEQ, "--by", "target", "--target", "textbook")[-1]["target"] == "textbook"


def test_a_row_over_budget_is_marked_and_all_of_them_fail(weft, rows):
    remarks = [row["remark"] for row in rows(DIFFEQ, "--by", "target", "--budget", "lut=700")]
    assert remarks[0] is None
    assert remarks[2] == "exceeds --budget"
    assert "nearest" in weft("compare", DIFFEQ, "--by=goal", "--budget=lut=1", status=1).stderr


def test_time_tells_clocks_apart_and_measured_figures_win(weft, rows, save):
    names = save("a.json"), save("b.json", clock_ns=4), save("c.json", measured=MEASURED)
    figures = [(row["time_ns"], row["area"], row["measured"]) for row in rows(*names)]
    assert figures == [(1000, 150, False), (400, 150, False), (1250, 260, True)]
    _, _, first, second, third = weft("compare", *names).stdout.splitlines()
    assert " 1 us " in first
    assert " 400 ns " in second
    assert third.endswith(" 260  measured, needs 12.50 ns")


def test_time_that_the_data_decides_is_marked(weft, save):
    open_ended = {"min": 3, "max": None, "expected": None}
    save("a.json", latency=open_ended)
    save("b.json", latency=open_ended, hinted_latency={"min": 3, "max": 9, "expected": 6})
    assert re.search(r"3\+ +>=30 ns .*\n.*3\+ +~60 ns", weft("compare", ".").stdout)


def test_a_library_file_weighs_its_own_reports(rows, save, tmp_path, repository):
    library = (repository / "techlib/xc7").read_text().replace("dsp=100 ", "dsp=7 ", 1)
    (tmp_path / "mine").write_text(re.sub(r"(?m)^name .*", "name mine", library))
    save("a.json", target="mine")
    assert rows("a.json")[0]["area"] is None
    assert rows("a.json", "--target", "mine")[0]["area"] == 57


def test_reports_as_editors_save_them(rows, save, tmp_path):
    text = json.dumps(REPORT | {"later": [10**30, "\0"]}, indent=1).replace("\n", "\r\n")
    (tmp_path / "my report.JSON").write_bytes(b"\xef\xbb\xbf" + text.encode())
    (tmp_path / "compile_commands.json").write_text("[]")
    save("a.json")
    clean, edited = rows(".")
    assert edited == clean | {"name": "./my report.JSON"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n  "top": \x1b[2J', "b.json:2:10: error: this is not a report"),
        ("", "b.json:1: error: this is not a report"),
        ("[1]", 'b.json:1:1: error: this is not a report: it lacks "latency"'),
        ('{"latency": {},\n "area": {"lut": "9"}}', 'b.json:2:11: error: in a report, "lut" is a'),
        ('{"latency": {"min": -1}, "area": {}}', "a number of at least zero"),
        ('{"latency": 5, "area": {}}', '"latency" is an object'),
    ],
)
def test_what_is_no_report_is_a_located_error(weft, save, tmp_path, text, message):
    (tmp_path / "b.json").write_text(text)
    result = weft("compare", save("a.json"), "b.json", status=1)
    assert message in result.stderr
    assert not has_controls(result.stderr)
    assert result.stdout == ""


def test_an_empty_folder_and_options_without_effect_are_refused(weft, save):
    assert "holds no report" in weft("compare", ".", status=1).stderr
    assert "no effect" in weft("compare", save("a.json"), "--clock=5", status=2).stderr
    assert "row to row" in weft("compare", FIR, "--by=goal", "--optimize=area", status=2).stderr
    assert "row to row" in weft("compare", FIR, "--scheduler=list", status=2).stderr


def test_the_table_aligns_wide_characters(weft, save):
    names = [save(f"{name}.json", top=name) for name in ("濾波器", "cafe\u0301", "plain")]

    def columns(line):
        visible = [letter for letter in line if not unicodedata.combining(letter)]
        return sum(1 + (unicodedata.east_asian_width(letter) == "W") for letter in visible)

    lines = weft("compare", *names, env={"LC_ALL": "C"}).stdout.splitlines()[1:]
    assert lines[1].startswith("濾波器.json")
    assert len({columns(line) for line in lines}) == 1


def test_names_stay_text(weft, rows, save):
    names = [save(f"{name}.json", top=name) for name in HOSTILE]
    printed = {
        form: weft("compare", "--format", form, "--", *names).stdout
        for form in ("table", "csv", "json", "svg")
    }
    assert not any(map(has_controls, printed.values()))
    assert len(printed["table"].splitlines()) == 2 + len(names)
    assert [row["top"] for row in rows("--", *names)] == HOSTILE
    cells = [row["top"] for row in csv.DictReader(io.StringIO(printed["csv"]))]
    assert cells == [
        "'" + HOSTILE[0],
        HOSTILE[1],
        *("'+1,2", "'-x", "'@sum", r"'\x09t", r"'\x0dr\x0a\x1b[2J\xc2\x9b"),
    ]
    chart = ElementTree.fromstring(printed["svg"])
    assert {part.tag.split("}")[1] for part in chart} == {"rect", "path", "circle", "text"}
    assert set(names[:3]) <= set(chart.itertext())


def test_the_chart_puts_a_faster_and_larger_design_up_and_left(weft, save):
    save("a.json")
    save("b.json", clock_ns=2, area=MEASURED["area"])
    save("c.json", latency={}, area={})
    picture = weft("compare", ".", "--format", "svg").stdout
    slow, fast, _key = ElementTree.fromstring(picture).findall("{*}circle")
    assert all(float(fast.get(axis)) < float(slow.get(axis)) for axis in ("cx", "cy"))
    assert "nan" not in picture
