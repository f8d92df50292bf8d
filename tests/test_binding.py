"""What the binder shares, and how few multiplexer inputs it needs."""

import json
import re

TWO_PRODUCTS = """digraph {
  a [label=input]; b [label=input]; c [label=input]; y [label=output];
  p [label=mul]; q [label=mul]; s [label=add]; t [label=add];
  a -> p; b -> p; p -> s; c -> s; s -> q; a -> q; q -> t; b -> t; t -> y;
}"""


def build(weft, folder, text, *options):
    (folder / "graph.dot").write_text(text)
    weft("build", folder / "graph.dot", "-o", folder, "--verify", *options)
    return json.loads((folder / "graph.json").read_text()), (folder / "graph.v").read_text()


def test_operands_are_swapped_to_save_a_multiplexer(weft, tmp_path):
    _, verilog = build(weft, tmp_path, TWO_PRODUCTS, "--target", "textbook", "--units", "mul=1")
    inputs = re.findall(r"\bmul\d+_[ab] = ([^;]*);", verilog)
    assert len(inputs) == 2
    assert "a" in inputs


def test_a_chain_waits_in_one_register(weft, tmp_path):
    chain = "".join(f"n{n} -> n{n + 1}; x -> n{n + 1}; " for n in range(8))
    text = f"digraph {{ x [label=input]; node [label=add]; x -> n0; x -> n0; {chain} n8 -> y; "
    report, _ = build(weft, tmp_path, text + "y [label=output] }", "--target", "textbook")
    assert report["units"]["alu"] == 1
    assert report["area"]["ff"] == 32 + report["steps"]


def test_decisions_are_reported(weft, tmp_path):
    def decisions(*options):
        report, _ = build(weft, tmp_path, TWO_PRODUCTS, "--scheduler", "list", *options)
        return {each["class"]: (each["units"], each["reason"]) for each in report["sharing"]}

    assert decisions() == {
        "mul": (1, "a unit costs more than its multiplexers"),
        "alu": (2, "multiplexers would cost more than they save"),
    }
    assert decisions("--units", "alu=1")["alu"] == (1, "--units demands it")
