"""Fixtures for all tests. `make test` builds what they run; WEFT_BUILD says where it is."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parent.parent
BUILD = REPOSITORY / os.environ.get("WEFT_BUILD", "build")
TIMEOUT_SECONDS = 300

# A sanitizer's finding must not pass for one of weft's exit statuses. Errors end the program
# without freeing its arenas, so leaks are not findings.
SANITIZER_OPTIONS = {
    "ASAN_OPTIONS": "exitcode=99:detect_leaks=0",
    "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1",
}


@pytest.fixture(scope="session")
def repository():
    """The top of the source tree."""
    return REPOSITORY


@pytest.fixture(scope="session")
def build_directory():
    """Holds weft, sanitized/weft and tests/unit/NAME_test."""
    return BUILD


@pytest.fixture
def run(tmp_path):
    """run(program, *arguments, status=0, cwd=tmp_path, env={}) gives a CompletedProcess with text.

    The test fails unless the program exits with `status`; None takes any. `env` adds variables.
    """

    def run_program(*words, status=0, cwd=tmp_path, env=None):
        result = subprocess.run(
            [str(word) for word in words],
            cwd=cwd,
            env=os.environ | SANITIZER_OPTIONS | {"MAKEFLAGS": ""} | (env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
        assert status in (None, result.returncode), (
            f"{' '.join(result.args)} exited with {result.returncode}, not {status}\n"
            f"{result.stdout}{result.stderr}"
        )
        return result

    return run_program


@pytest.fixture
def weft(run):
    """weft(*arguments, **options) is `run` for weft, so outputs go to tmp_path / "weft-out"."""
    return lambda *arguments, **options: run(BUILD / "weft", *arguments, **options)


@pytest.fixture
def sanitized_weft(run):
    """The same as `weft`, under AddressSanitizer and UBSan."""
    return lambda *arguments, **options: run(BUILD / "sanitized/weft", *arguments, **options)


@pytest.fixture
def make_example(run, tmp_path):
    """make_example(name, *words, env={}) runs make on a copy of examples/NAME in tmp_path."""

    def make(name, *words, env=None):
        example = REPOSITORY / "examples" / name
        shutil.copytree(example, tmp_path, ignore=lambda *_: ["weft-out"], dirs_exist_ok=True)
        return run("make", f"WEFT={BUILD / 'weft'}", *words, env=env)

    return make


@pytest.fixture
def lint_verilog(run):
    """lint_verilog(path) fails the test at any word from Verilator -Wall, Icarus or Yosys."""

    def lint(path):
        for command in (
            ["verilator", "--lint-only", "-Wall", "-Wno-DECLFILENAME"],
            ["iverilog", "-g2005", "-Wall", "-t", "null"],
            ["yosys", "-q", "-f", "verilog", "-p", "hierarchy -check; proc; check -assert"],
        ):
            result = run(*command, path)
            statistics = re.compile(r"^- V.*\n", re.M)  # which newer Verilators always print
            assert statistics.sub("", result.stdout + result.stderr) == "", (
                f"{command[0]} has warnings"
            )

    return lint


def pytest_unconfigure(config):
    """Closes the run with the totals, alone on a line."""
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        passed, failed, errors = (
            len(reporter.stats.get(outcome, [])) for outcome in ("passed", "failed", "error")
        )
        reporter.write_line(f"{passed} passed, {failed + errors} failed")
