"""A clock that no schedule meets is refused, with one that can be met."""

import json
import re


def test_impossible_clock_names_the_nearest(weft, tmp_path, repository):
    kernel = repository / "examples/kernels/fir.c"
    refusal = weft("build", kernel, "--clock", "0.5", status=1).stderr
    assert not (tmp_path / "weft-out" / "fir.v").exists()
    nearest = re.search(r"the nearest that can be met is --clock ([\d.]+)", refusal)[1]
    assert weft("build", kernel, "--clock", nearest).stderr == ""
    report = json.loads((tmp_path / "weft-out" / "fir.json").read_text())
    assert report["estimated_period_ns"] <= float(nearest) < 6
