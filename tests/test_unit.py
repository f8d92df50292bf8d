"""Runs the C programs of tests/unit/, which are linked with the sanitised library."""

from pathlib import Path

import pytest

NAMES = sorted(path.stem for path in (Path(__file__).parent / "unit").glob("*_test.c"))


@pytest.mark.parametrize("name", NAMES)
def test_program_succeeds(run, build_directory, name):
    run(build_directory / "tests/unit" / name, status=0)
