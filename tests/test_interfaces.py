"""Streams, handshakes and buses under `weft sim`, and that its models catch broken hardware."""

import re
import shutil
from pathlib import Path

import pytest

CASES = Path(__file__).resolve().parent / "interfaces"
QUICK = ("--simulator", "icarus", "--calls", 12)


def lines(source, key):
    return re.findall(rf"^// {key}: (.*)$", source.read_text(), re.MULTILINE)


@pytest.mark.parametrize(
    ("source", "variant"),
    [
        pytest.param(source, variant, id=f"{source.stem} {variant}".strip())
        for source in sorted(CASES.glob("*.c"))
        for variant in ["", *lines(source, "variant")]
    ],
)
def test_case(weft, source, variant):
    """A case may have `// options:`, `// status:` and `// prints: REGEX` lines; SELF is its path.

    It runs once more with the further options of each `// variant:` line.
    """
    words = " ".join([*lines(source, "options"), variant]).split()
    options = [source if word == "SELF" else word for word in words]
    status = int((lines(source, "status") or [0])[0])
    result = weft("sim", source, *QUICK, *options, status=status)
    for pattern in lines(source, "prints") or [r"PASS: \d+ calls agree"]:
        assert re.search(pattern, result.stdout + result.stderr), result.stdout + result.stderr
