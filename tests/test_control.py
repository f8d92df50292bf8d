"""The speed of code that branches.

The first line of each file in control/ is `// cycles: N`, the most that five random calls may take.
"""

import re
from pathlib import Path

import pytest

PROGRAMS = sorted((Path(__file__).parent / "control").glob("*.c"))


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_cycles(weft, path):
    most = int(re.match(r"// cycles: (\d+)", path.read_text())[1])
    output = weft("sim", path, "--simulator", "builtin", "--calls", 5, "--verify").stdout
    assert int(re.search(r"^cycles: total (\d+)", output, re.M)[1]) <= most
