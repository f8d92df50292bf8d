"""`weft graph`: the structure of each kind of picture, as Graphviz reads it."""

import json
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
DIFFEQ = EXAMPLES / "kernels/diffeq.c"
DIFFEQ_GRAPH = EXAMPLES / "graphs/diffeq.dot"
TEXTBOOK = ("--target", "textbook", "--units", "mul=2,alu=1")

# A function, and its statements in order.
LISTINGS = {
    "int f(int a) { int x = a; x = x + 1; int y = 5; return x * y; }": (
        "x1 = a; x2 = x1 + 1; y = 5; t1 = x2 * y; return t1"
    ),
    "int f(int t1) { int x = t1 * t1 + 2; x--; int x2 = -x; return !x2; }": (
        "t2 = t1 * t1; x_1 = t2 + 2; x_2 = x_1 - 1; x2 = -x_2; t3 = !x2; return t3"
    ),
    "int f(int a, int b) { if (a > b) a = b; return a; }": (
        "if (a > b); a1 = b; a2 = φ(a1, a); return a2"
    ),
    "void f(short m[4][4], char i, long *y) { unsigned char k = 200; *y = m[i][2] + k; }": (
        "k = 200; t1 = m[i][2]; t2 = t1 + k; *y = t2; return"
    ),
    "struct P { int x, y1; }; int f(struct P *p) { int x = p->y1; return p->x + x; }": (
        "x = p->y1; t1 = p->x; t2 = t1 + x; return t2"
    ),
    "static int g(int v) { return v * v; } int f(int a) { int unused = g(a) + g(a); return a; }": (
        "t1 = a * a; t2 = a * a; unused = t1 + t2; return a"
    ),
    "float f(float a, int n) { return a * 0.1f + n; }": (
        "t1 = a * 0.1; t2 = to_float(n); t3 = t1 + t2; return t3"
    ),
    "int f(int n) { return f(n - 1); }": "t1 = n - 1; t2 = f(t1); return t2",
    "int f(int a) { return a; never: a++; goto never; }": "return a",
    'void f(void) { __asm__(""); }': "asm(); return",
    "void f(void) { for (;;) {} }": "",
}

BRANCHES = """
int f(int a, int b, int m[4], int *y) {
  int x = a + 1, z = b;
  if (b > 3) z = z << 2;
  if (a < 9) x = x * 5;
  m[0] = z - 7;
  *y = m[b] ^ 1;
  return x;
}"""
SLICES = {
    "x1": "+",
    "x": "+ < * φ",
    "return": "+ < * φ",
    "m": "= > << φ - m[]=",
    "y": "= > << φ - m[]= m[] ^ *y=",
}


class Picture:
    """Nodes with `lines`, `shape` and `height`, edges between them, and the frames' labels."""

    def __init__(self, layout):
        objects = layout.get("objects", [])
        self.frames = [item["label"] for item in objects if item["name"].startswith("cluster")]
        self.nodes = [item for item in objects if "pos" in item]
        for node in self.nodes:
            node["lines"] = [step["text"] for step in node.get("_ldraw_", []) if "text" in step]
            node["height"] = node["pos"].split(",")[1]
        self.edges = [edge for edge in layout.get("edges", []) if edge.get("style") != "invis"]

    def labels(self, shape):
        return Counter(node["lines"][0] for node in self.nodes if node["shape"] == shape)

    def edge_labels(self):
        return Counter(edge["label"] for edge in self.edges if edge.get("label"))

    def statements(self):
        return [line for node in self.nodes for line in node["lines"][1:]]


@pytest.fixture
def draw(weft, run, tmp_path):
    """draw(source, kind, *options) gives a Picture. A source that is no path is the text of C."""

    def draw_picture(source, kind, *options):
        if isinstance(source, str):
            (tmp_path / "f.c").write_text(source)
            source = "f.c"
        path = weft("graph", source, "--kind", kind, *options).stdout.removeprefix("wrote ").strip()
        return Picture(json.loads(run("dot", "-Tjson", path).stdout))

    return draw_picture


@pytest.mark.parametrize("source", LISTINGS)
def test_ssa_is_the_source_as_written(draw, source):
    assert "; ".join(draw(source, "ssa", "--top", "f").statements()) == LISTINGS[source]


def test_llvm_ir_keeps_its_own_names(draw, tmp_path):
    source = tmp_path / "f.ll"
    source.write_text("define i8 @f(i8 %a) {\n%twice = shl i8 %a, 1\nret i8 %twice\n}\n")
    assert draw(source, "ssa").statements() == ["twice = a << 1", "return twice"]


def test_dfg_has_a_node_for_each_operator_and_variables_on_its_edges(draw):
    picture = draw(DIFFEQ, "dfg")
    assert picture.labels("ellipse") == {"*": 6, "-": 2, "+": 2, "<": 1, "=": 1, "φ": 3}
    assert {"x1", "x2", "u1", "next_u", "y2"} <= set(picture.edge_labels())


def test_optimized_shows_what_is_scheduled(draw):
    source = "int f(int a, int b) { return a * b ^ (a * b + 1); }"
    assert draw(source, "dfg").labels("ellipse")["*"] == 2
    assert draw(source, "dfg", "--optimized").labels("ellipse")["*"] == 1


def test_extended_dfg_alternates_operators_and_values(draw):
    picture = draw(EXAMPLES / "graphs/mac.dot", "extended-dfg")
    assert picture.labels("ellipse") == {"*": 1, "+": 1, "D": 1}
    assert set(picture.labels("square")) == {"a", "b", "product", "sum", "t1", "total"}
    shapes = {node["_gvid"]: node["shape"] for node in picture.nodes}
    like = [edge for edge in picture.edges if shapes[edge["tail"]] == shapes[edge["head"]]]
    assert len(like) == 1  # from the sum to its port


def test_cdfg_has_diamonds_and_opens_blocks(draw):
    picture = draw(BRANCHES, "cdfg")
    assert set(picture.labels("diamond")) == {"b > 3", "a < 9"}
    assert len(picture.labels("box")) == 5
    assert picture.edge_labels() == {"true": 2, "false": 2}
    picture = draw(BRANCHES, "cdfg", "--open", "B2")
    assert (picture.frames, picture.labels("ellipse")) == (["B2"], {"<<": 1})
    assert not draw(BRANCHES, "cdfg", "--open", "all").labels("box")


@pytest.mark.parametrize("name", SLICES)
def test_slice_keeps_what_feeds_a_value(draw, name):
    operators = draw(BRANCHES, "dfg", "--slice", name).labels("ellipse")
    assert {label.replace(" ", ""): count for label, count in operators.items()} == Counter(
        SLICES[name].split()
    )


def test_slice_of_a_chart_drops_the_other_decisions(draw):
    picture = draw(BRANCHES, "cdfg", "--slice", "x")
    assert set(picture.labels("diamond")) == {"a < 9"}
    assert picture.edge_labels() == {"true": 1, "false": 1}


def test_hardware_pictures_agree_with_the_report(draw, weft, tmp_path):
    weft("build", DIFFEQ_GRAPH, *TEXTBOOK)
    report = json.loads((tmp_path / "weft-out/diffeq.json").read_text())
    nodes = draw(DIFFEQ_GRAPH, "schedule", *TEXTBOOK).nodes
    rows = {node["height"]: node["lines"][0] for node in nodes if node["shape"] == "plaintext"}
    assert len(rows) == report["steps"]
    assert {
        node["lines"][0].split()[0]: (rows[node["height"]], node["lines"][1].split(",")[0])
        for node in nodes
        if node["shape"] == "box"
    } == {item["name"]: (f"step {item['start']}", item["unit"]) for item in report["operations"]}

    parts = draw(DIFFEQ_GRAPH, "datapath", *TEXTBOOK).labels("invtrapezium")
    assert set(parts) == {item["unit"] for item in report["operations"]} | {"mux"}
    assert len(draw(DIFFEQ_GRAPH, "fsm", *TEXTBOOK).nodes) == report["states"] + 1


def test_fsm_shows_a_pipeline_and_the_datapath_its_memories(draw):
    source = "void f(const int x[64], int y[64]) { for (int i = 0; i < 64; i++) y[i] = x[i] * 77; }"
    machine = draw(source, "fsm")
    assert len(machine.frames) == 1
    assert "pipelined, interval 1" in machine.frames[0]
    assert any(label.startswith("next iteration") for label in machine.edge_labels())
    assert set(draw(source, "datapath").labels("box3d")) == {"x", "y"}
    assert set(draw(source, "datapath", "--slice", "x").labels("box3d")) == {"x"}


@pytest.mark.parametrize("kind", ["ssa", "extended-dfg", "schedule"])
def test_hostile_names_stay_text(weft, tmp_path, kind):
    names = [
        b"<script>alert(1)</script>",
        b'a"]; b [',
        rb"\N\l\G",
        b"{a|<b>}",
        b"&lt;",
        b"\xff\x01",
    ]
    quoted = [b'"' + name.replace(b'"', b'\\"') + b'"' for name in names]
    nodes = b"".join(name + b" [label=neg];" for name in quoted)
    (tmp_path / "f.dot").write_bytes(b"digraph {" + nodes + b" -> ".join(quoted) + b"}")
    weft("graph", "f.dot", "--kind", kind, "--format", "svg", "--target", "textbook")
    drawing = ElementTree.parse(tmp_path / f"weft-out/f_{kind}.svg")
    texts = {item.text.split(" = ")[0] for item in drawing.findall(".//{*}text")}
    assert {name.decode() for name in names[:-1]} | {"??"} <= texts
    assert not drawing.findall(".//{*}script")


def test_png(weft, tmp_path):
    weft("graph", DIFFEQ_GRAPH, "--format", "png", "-o", "my pictures")
    assert (tmp_path / "my pictures/diffeq_dfg.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("--slice nextu", 1, "no value called 'nextu'\n  help: near it are next_u"),
        ("--kind cdfg --open B9", 1, "no block called 'B9'\n  help: near it are B1, B2"),
        ("--kind fsm --slice x", 2, "--kind fsm has no values to slice"),
        ("--open all", 2, "use --kind cdfg"),
        ("--format jpeg", 2, "it takes dot, svg, png"),
    ],
)
def test_wrong_options(weft, tmp_path, options, status, message):
    assert message in weft("graph", DIFFEQ, *options.split(), status=status).stderr
    assert not (tmp_path / "weft-out").exists()


def test_an_input_is_not_overwritten(weft, tmp_path):
    source = tmp_path / "f_dfg.dot"
    source.write_text("digraph { a [label=add] }")
    result = weft("graph", source, "--top", "f", "-o", ".", status=2)
    assert "would overwrite the input" in result.stderr
    assert source.read_text() == "digraph { a [label=add] }"


def test_a_large_picture_is_written_but_not_laid_out(weft, tmp_path):
    chain = "".join(f"n{index} -> n{index + 1};" for index in range(3000))
    (tmp_path / "f.dot").write_text(f"digraph {{ node [label=neg]; {chain} }}")
    result = weft("graph", "f.dot", "--format", "svg", status=1)
    assert "--slice NAME, or use --format dot" in result.stderr
    weft("graph", "f.dot", "--format", "svg", "--slice", "n5")
    weft("graph", "f.dot")


def test_only_layout_needs_graphviz(weft):
    weft("graph", DIFFEQ_GRAPH, env={"PATH": ""})
    result = weft("graph", DIFFEQ_GRAPH, "--format", "svg", status=1, env={"PATH": ""})
    assert "graphviz" in result.stderr


def test_steer_graph_of_a_sum_is_the_one_drawn_by_hand(draw):
    picture = draw(EXAMPLES / "sum_below.c", "steer")
    labels = {node["_gvid"]: node["label"] for node in picture.nodes}
    assert Counter(label for label in labels.values() if label != "fork") == {
        **dict.fromkeys(["start", "0", "a", "<", "first 0", "1", "sink", "return"], 1),
        **dict.fromkeys(["merge", "steer", "+"], 2),
    }
    sides = Counter(
        (edge["label"].strip(), labels[edge["head"]])
        for edge in picture.edges
        if labels[edge["tail"]] == "steer"
    )
    assert sides == {("T", "+"): 1, ("T", "fork"): 1, ("F", "return"): 1, ("F", "sink"): 1}


def test_optimized_steer_graph_has_buffers(draw):
    assert draw(EXAMPLES / "sum_below.c", "steer", "--optimized").labels("box")["2 slots"]
