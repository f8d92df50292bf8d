"""TOP.html, opened from its file in headless Chromium and used with the mouse and the keyboard."""

import json
import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tools.scaling.hardware import layered_graph

ROOT = Path(__file__).parent.parent
DIFFEQ = ROOT / "examples/graphs/diffeq.dot"
TEXTBOOK = ["--target", "textbook", "--units", "mul=2,alu=1"]
VIEWS = ["Area", "Schedule", "Registers", "Distribution", "FSM", "Datapath", "Summary"]
ATTACK = "</template></script><script>alert(1)</script><!-- <img src=x> '&lt;' =cmd {{json}}"

DOT_PRODUCT = """\
int unrelated_secret;
int dot(const short a[64], const short b[64]) {
  int sum = 0;
  for (int i = 0; i < 64; i++) {
#pragma HLS PIPELINE II=2
#pragma HLS UNROLL factor=1
    int product = a[i] * b[i];
    sum += product;
  }
  return sum;
}
"""

DESIGNS = {
    "loops": "examples/kernels/insertion_sort.c --target ice40",
    "buses": "tests/interfaces/all_buses.c",
    "divider": "examples/kernels/normalize.c --optimize area",
    "paths": "examples/kernels/gcd.c --scheduler path-based --target ecp5",
    "forces": "examples/graphs/diffeq.dot --target textbook --scheduler force-directed",
    "recurrence": "examples/graphs/smooth.dot",
    "tasks": "tests/joined/stages.c -DCONTROL=ap_ctrl_hs -DPORT=ap_fifo",
    "processors": "examples/dynamic/sift.dot --processors 2",
}


@pytest.fixture(scope="module")
def tab():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser.new_page(viewport={"width": 1280, "height": 760})


@pytest.fixture
def open_report(weft, tab, tmp_path):
    """open_report(*arguments) builds, and gives the page.

    The test fails at any console message, uncaught error, dialog, or request for another file.
    """
    faults = []
    listeners = {
        "console": lambda message: faults.append(message.text),
        "pageerror": lambda error: faults.append(error.stack),
        "dialog": lambda dialog: (faults.append(dialog.message), dialog.dismiss()),
        "request": lambda request: request.is_navigation_request() or faults.append(request.url),
    }

    def build_and_open(*arguments):
        weft("build", *arguments)
        [report] = (tmp_path / "weft-out").glob("*.html")
        tab.goto(report.as_uri())
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield build_and_open
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []


def output(folder, suffix):
    [path] = (folder / "weft-out").glob(f"*{suffix}")
    return path.read_text(errors="replace")


def show(page, view):
    page.locator("nav a", has_text=view).click()
    expect(page.locator("nav [aria-current]")).to_have_text(view)


def click_operation(page, name):
    show(page, "Schedule")
    page.get_by_label("Group by unit").check()
    page.get_by_role("option", name=name, exact=True).click()


def own_verilog(page, folder):
    """The highlighted lines, each of which must be the file's line of that number."""
    lines = output(folder, ".v").split("\n")
    numbers = page.locator("#its-verilog .own > span").all_text_contents()
    texts = page.locator("#its-verilog .own > code").all_text_contents()
    assert texts == [lines[int(number) - 1] for number in numbers]
    return "\n".join(texts)


def test_click_shows_the_c_line_and_the_verilog(open_report, tmp_path):
    (tmp_path / "dot.c").write_bytes(DOT_PRODUCT.replace("\n", "\r\n").encode("utf-8-sig"))
    page = open_report("dot.c")
    latency = json.loads(output(tmp_path, ".json"))["latency"]["max"]
    expect(page.locator(".figure").first).to_have_text(f"{latency} cycles")
    expect(page.locator("tr", has_text="PIPELINE II=2").locator(".good")).to_have_text("met")
    expect(page.locator("tr", has_text="a_address0")).to_contain_text("ap_memory")

    click_operation(page, "product")
    expect(page.locator("#its-source h2")).to_have_text("dot.c:7")
    expect(page.locator("#its-source code")).to_have_text("int product = a[i] * b[i];")
    expect(page.locator("#its-source mark")).to_have_text("*")
    verilog = own_verilog(page, tmp_path)
    assert " * " in verilog
    assert "address" not in verilog, "the loads share only its source line"

    page.locator("#its-source button").first.click()
    assert re.search(r"assign [ab]_address0 =", own_verilog(page, tmp_path))
    assert "unrelated_secret" not in output(tmp_path, ".html")
    assert str(tmp_path) not in output(tmp_path, ".html")


def test_each_task_leads_to_its_own_verilog(open_report, tmp_path):
    page = open_report(ROOT / "examples/image_pipeline/mask.c", "-DWIDTH=16", "-DHEIGHT=8")
    expect(page.locator(".verdict")).to_have_text("The task blur")
    show(page, "Tasks")
    expect(page.locator("tr", has_text="blurred")).to_contain_text("threshold")
    expect(page.locator(".node")).to_have_count(9)
    page.locator("td button", has_text="threshold").click()
    page.get_by_role("listbox").press("ArrowDown")
    verilog = own_verilog(page, tmp_path)
    assert "threshold_" in verilog
    assert "blur_" not in verilog


def test_schedule_has_filters_and_keys(open_report, tmp_path):
    page = open_report(DIFFEQ, *TEXTBOOK)
    expect(page.locator(".verdict")).to_contain_text("The units or ports of")
    show(page, "Schedule")
    expect(page.locator(".bar")).to_have_count(11)
    page.get_by_label("Critical path only").check()
    path = {"three_x", "u_dx", "damping", "damped", "new_u"}
    expect(page.locator(".bar")).to_have_count(len(path))
    assert set(page.locator(".side").all_text_contents()) == path
    page.get_by_label("Critical path only").uncheck()
    page.get_by_label("alu").uncheck()
    page.get_by_label("Group by unit").check()
    expect(page.locator(".bar")).to_have_count(6)
    expect(page.locator(".side")).to_have_count(2)

    page.get_by_role("listbox").press("ArrowDown")
    page.keyboard.press("ArrowRight")
    operations = json.loads(output(tmp_path, ".json"))["operations"]
    unit = page.locator(".side").first.text_content()
    second = sorted((each["start"], each["name"]) for each in operations if each["unit"] == unit)[1]
    expect(page.locator("#inspector strong")).to_have_text(second[1])
    assert f"entry_s{second[0]}" in own_verilog(page, tmp_path)
    page.keyboard.press("Escape")
    expect(page.locator("#inspector")).to_be_hidden()


@pytest.mark.parametrize("design", DESIGNS)
def test_every_view_draws_and_the_area_adds_up(open_report, tmp_path, design):
    source, *options = DESIGNS[design].split()
    page = open_report(ROOT / source, *options)
    for view in VIEWS:
        page.evaluate("view => goTo(view)", view.lower())
        assert not re.search("undefined|NaN|null", page.locator("main").inner_html()), view
    page.evaluate("goTo('area')")
    cells = page.locator(".group .number").all_text_contents()
    for column, (key, total) in enumerate(json.loads(output(tmp_path, ".json"))["area"].items()):
        assert sum(int(cell.replace(",", "") or 0) for cell in cells[column::5]) == total, key
    assert page.locator(".group", has_text="Bus adapters").count() == (design == "buses")


@pytest.mark.parametrize("source", ["kernels/q_gemm.c", "graphs/mac.dot"])
def test_an_elastic_design_shows_its_circuit(open_report, tmp_path, source):
    page = open_report(ROOT / "examples" / source, "--style", "elastic")
    expect(page.locator("nav a")).to_have_text(["Summary", "Area", "Circuit"])
    expect(page.locator(".card", has_text="Largest buffers")).to_contain_text("valid and ready")
    for view in ["Summary", "Area", "Circuit"]:
        show(page, view)
        assert not re.search("undefined|NaN|null", page.locator("main").inner_html()), view
    page.locator(".node").first.click()
    expect(page.locator("#inspector")).to_be_visible()
    show(page, "Area")
    luts = page.locator(".group .number").all_text_contents()[::5]
    total = json.loads(output(tmp_path, ".json"))["area"]["lut"]
    assert sum(int(cell.replace(",", "") or 0) for cell in luts) == total


def test_recurrences_show_their_array_and_isotemporal_lines(open_report):
    page = open_report(ROOT / "examples/recurrences/matmul.sure", "--array", "2x2")
    show(page, "Recurrences")
    assert not re.search("undefined|NaN|null", page.locator("main").inner_html())
    array = page.locator(".card", has_text="lags the first")
    expect(array.locator("svg text")).to_have_text(["0", "1", "1", "2"])
    expect(page.locator(".card", has_text="Isotemporal lines of").locator("path")).to_have_count(15)
    expect(page.locator(".card", has_text="new basis")).to_contain_text("C_sum[t, p, q] = ")


def test_the_loop_that_takes_the_most_cycles_is_named(open_report):
    """The loop of line 6 is as long, but has one loop fewer around it."""
    page = open_report(ROOT / "examples/kernels/q_gemm.c")
    expect(page.locator(".card", has_text="What holds it back")).to_contain_text("q_gemm.c:9")


def test_a_measurement_takes_the_place_of_the_estimate(open_report):
    measured = {
        "device": "xc7z020",
        "area": {"lut": 1234, "ff": 5, "dsp": 6, "bram": 0},
        "fits": True,
        "period_ns": 12.5,
        "path": [{"name": "sum", "file": "f.c", "line": 3}],
        "notes": [],
    }
    page = open_report(DIFFEQ)
    page.evaluate("measured => { report.measured = measured; showView(); }", measured)
    expect(page.locator(".figure").last).to_have_text("1,234 LUTs, measured")
    expect(page.locator("main")).to_contain_text("Misses the clock: measured to allow 12.5 ns")
    expect(page.locator("main")).to_contain_text("sum (f.c:3)")


def test_datapath_leads_to_a_units_verilog(open_report, tmp_path):
    page = open_report(DIFFEQ, *TEXTBOOK)
    show(page, "Datapath")
    page.locator(".node", has_text="mul0").click()
    assert re.search(r"assign mul0_result = .* \* ", own_verilog(page, tmp_path))


def test_llvm_ir_without_debug_information_has_its_verilog(open_report, tmp_path):
    (tmp_path / "f.ll").write_text(
        "define i32 @f(i32 %a, i32 %b) {\n  %total = add i32 %a, %b\n  ret i32 %total\n}\n"
    )
    page = open_report("f.ll")
    show(page, "Schedule")
    page.locator(".bar").click()
    assert " + " in own_verilog(page, tmp_path)


def assert_stays_text(page):
    for view in VIEWS:
        page.evaluate("view => goTo(view)", view.lower())
        assert page.locator("script, img").count() == 1, view


def test_source_text_and_file_names_stay_text(open_report, tmp_path):
    name = '=cmd <script>alert("2") \'&amp;<!--.c'
    line = f'int total = a + b; // "{ATTACK}" \u2028 '.encode() + b"\xe9\xff<b>"
    (tmp_path / name).write_bytes(b"int f(int a, int b) {\n" + line + b"\nreturn total; }\n")
    page = open_report(name)
    assert_stays_text(page)
    click_operation(page, "total")
    assert page.locator("#its-source h2").text_content() == f"{name}:2"
    assert page.locator("#its-source code").text_content() == line.decode(errors="replace")
    assert " + " in own_verilog(page, tmp_path)


def test_node_names_stay_text(open_report, tmp_path):
    name = f'"{ATTACK}'
    quoted = '"' + name.replace('"', '\\"') + '"'
    text = f'digraph {{ "<img src=y>" [label=input]; {quoted} [label=mul]; "?" [label=add];\n'
    text += f'"<img src=y>" -> {quoted}; "<img src=y>" -> {quoted} -> "?"; {quoted} -> "?";\n'
    text += '"=cmd" [label=output]; "?" -> "=cmd" }'
    (tmp_path / "g.dot").write_bytes(text.encode().replace(b"?", b"\xe9"))
    page = open_report("g.dot", "--top", ATTACK, "--target", "textbook")
    assert_stays_text(page)
    click_operation(page, name)
    assert page.locator("#inspector strong").text_content() == name
    assert " * " in own_verilog(page, tmp_path)


def test_ten_thousand_operations_answer_a_click(open_report, tmp_path):
    (tmp_path / "large.dot").write_text(layered_graph(10000)["layered.dot"])
    page = open_report("large.dot")
    for view in VIEWS:
        page.evaluate("view => goTo(view)", view.lower())
        assert page.locator("main *").count() < 3000, view
    show(page, "Schedule")
    page.get_by_role("listbox").press("End")
    name = page.locator(".side").last.text_content()
    page.keyboard.press("ArrowUp")
    page.locator(".bar").last.click()
    expect(page.locator("#inspector strong")).to_have_text(name)
    expect(page.locator("#its-source code")).to_contain_text(f"{name} [label=")
    assert own_verilog(page, tmp_path)


def test_a_network_without_code_is_shown_and_its_names_stay_text(open_report, tmp_path):
    (tmp_path / "net.dot").write_text(
        f'digraph {{ "{ATTACK}" -> B [produce=20, consume=10]; B -> C [produce=20, consume=10] }}'
    )
    page = open_report("net.dot")
    expect(page.locator(".figure").first).to_have_text("40 tokens of buffer")
    expect(page.locator(".diagram .node")).to_have_count(3)
    expect(page.locator("td").get_by_text(ATTACK, exact=True)).to_have_count(1)
    assert page.locator("script, img").count() == 1
