"""A fixed slice of `make fuzz`."""

import sys

import pytest

SLICES = {
    "kernels": (40, "--csmith", 0, "--simulate", 0),
    "simulated": (3, "--csmith", 0, "--simulate", 1, "--seed", 100),
    "csmith": (4, "--csmith", 1, "--simulate", 0, "--seed", 10),
}


@pytest.fixture
def fuzz(run, repository, tmp_path):
    def run_fuzzer(weft, *flags, **options):
        command = [sys.executable, "-B", "-m", "tools.fuzz", "--weft", weft, "--output", tmp_path]
        return run(*command, *flags, cwd=repository, **options).stdout

    return run_fuzzer


@pytest.mark.parametrize("name", SLICES)
def test_random_programs(fuzz, build_directory, name):
    output = fuzz(build_directory / "weft", "--cases", *SLICES[name])
    assert output == f"{SLICES[name][0]} passed, 0 unchecked, 0 refused, 0 failed\n"


def test_a_failure_is_reduced_and_kept(fuzz, tmp_path):
    faulty = tmp_path / "faulty"
    faulty.write_text("#!/bin/sh\n! grep -q 'for (' top.c || exit 3\n")
    faulty.chmod(0o755)
    assert "1 failed" in fuzz(faulty, "--cases", 1, "--csmith", 0, "--reduce", status=1)
    kept = (tmp_path / "case_1.c").read_text()
    assert kept.startswith("// options: ")
    assert "for (" in kept
    assert len(kept.splitlines()) <= 5
