"""Designs that would grow without bound are refused, or built smaller with a warning."""

import json

import pytest


def nest(depth):
    loops = "".join(
        f"for (int i{level} = 0; i{level} < n; i{level}++) {{ s += a[i{level}];\n"
        for level in range(depth)
    )
    return f"int top(const int a[64], int n) {{ int s = 0;\n{loops}{'}' * depth} return s; }}\n"


def unrolled(trips, body="s += a[i] ^ i;"):
    return f'for (int i = 0; i < {trips}; i++) {{ _Pragma("HLS UNROLL") {body} }}\n'


def function(body):
    return f"int top(const int a[4096], int s) {{\n{body}return s; }}\n"


SCATTERED = 'static int t[1024]; _Pragma("HLS ARRAY_PARTITION variable=t complete")\n'


@pytest.mark.parametrize(
    ("source", "place", "message"),
    [
        (nest(129), "top.c:130:", "loops are nested more than 128 deep"),
        (
            function("".join(unrolled(2000, f"s += a[i] ^ (i + {k});") for k in range(250))),
            "top.c:",
            "unrolling this loop takes the design past the limit of 1000000 operations",
        ),
        (
            function(SCATTERED + unrolled(1000, "t[(s + i) & 1023] = s; s += t[s & 1023];")),
            "top.c:3:",
            "to each part of its array takes the design past the limit of 1000000 operations",
        ),
    ],
    ids=["nesting", "unrolling", "partitioning"],
)
def test_a_design_past_a_limit_is_refused(weft, tmp_path, source, place, message):
    (tmp_path / "top.c").write_text(source)
    error = weft("build", "top.c", status=1).stderr.splitlines()[0]
    assert error.startswith(place)
    assert message in error
    assert not (tmp_path / "weft-out/top.v").exists()


def test_the_deepest_nest_builds(weft, tmp_path):
    (tmp_path / "top.c").write_text(nest(128))
    weft("build", "top.c", "--scheduler", "list")
    assert len(json.loads((tmp_path / "weft-out/top.json").read_text())["loops"]) > 120


def test_a_huge_loop_stays_a_loop(weft, tmp_path):
    (tmp_path / "top.c").write_text(function(unrolled(10**9, "s += a[i & 4095];")))
    assert "would pass the limit of 20000 operations" in weft("build", "top.c").stderr
