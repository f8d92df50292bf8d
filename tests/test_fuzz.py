"""A fixed slice of `make fuzz`, and how it keeps its books."""

import sys

import pytest


@pytest.fixture
def fuzz(run, repository, tmp_path):
    def run_fuzzer(weft, *flags, **options):
        command = [sys.executable, "-B", "-m", "tools.fuzz", "--weft", weft, "--output", tmp_path]
        command += ["--kernels", 0, "--csmith", 0, "--networks", 0, "--tasks", 0, "--nests", 0]
        return run(*command, *flags, cwd=repository, **options).stdout

    return run_fuzzer


@pytest.fixture
def stand_in(tmp_path):
    """stand_in(script) makes a shell script that takes the place of weft."""

    def write(script):
        path = tmp_path / "stand_in"
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return path

    return write


@pytest.mark.parametrize(
    ("generator", "seed", "count"),
    [("kernels", 1, 20), ("csmith", 5, 3), ("networks", 1, 2), ("tasks", 1, 8)],
)
def test_random_programs(fuzz, build_directory, generator, seed, count):
    output = fuzz(build_directory / "weft", f"--{generator}", count, "--seed", seed)
    assert output.startswith(f"{generator}: {count} passed, 0 refused, 0 failed, 0 unfinished")


def test_a_failure_is_reduced_and_kept(fuzz, stand_in, tmp_path):
    faulty = stand_in("! grep -q 'for (' top.c || exit 3")
    assert "1 failed" in fuzz(faulty, "--kernels", 1, "--reduce", status=1)
    kept = (tmp_path / "kernels_1.c").read_text()
    assert kept.startswith("// options: ")
    assert "for (" in kept
    assert len(kept.splitlines()) <= 8


def test_a_difference_is_not_taken_for_a_refusal(fuzz, stand_in):
    assert "1 refused, 0 failed" in fuzz(stand_in("exit 1"), "--kernels", 1)
    assert "0 refused, 1 failed" in fuzz(stand_in("touch top.v; exit 1"), "--kernels", 1, status=1)


def test_a_campaign_resumes(fuzz, stand_in):
    assert "3 passed" in fuzz(stand_in("exit 0"), "--kernels", 3, "--jobs", 2)
    output = fuzz(stand_in("exit 3"), "--kernels", 5, "--jobs", 2, "--resume", status=1)
    assert "3 passed, 0 refused, 2 failed" in output


def test_running_out_of_time_fails_only_a_build(fuzz, stand_in):
    assert "1 failed" in fuzz(stand_in("kill -XCPU $$"), "--kernels", 1, status=1)
    assert "0 failed, 1 unfinished" in fuzz(stand_in("touch top.v; kill -XCPU $$"), "--kernels", 1)
