"""The manual holds together, and its commands work."""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
PROGRAMS = {"weft", "build/weft", "make", "cd", "cp", "clang++-19", "iverilog", "vvp"}
PLACEHOLDER = r" (FILE|COMMAND|FOLDER)\b"


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def shown_steps(page):
    """Each command that the page shows, indented, with the output in a `text` block after it."""
    steps = []
    for match in re.finditer(
        r"^```(\w*)\n(.*?)^```|^    (\S[^\n]*)", page.read_text(), re.M | re.S
    ):
        language, block, line = match.groups()
        if language == "text" and steps:
            steps[-1][1].extend(block.splitlines())
        elif line and line.split()[0] in PROGRAMS and not re.search(PLACEHOLDER, line):
            steps.append((line, []))
    return steps


def is_goal_of_makefile(goal):
    return re.search(rf"^{re.escape(goal)}:", (ROOT / "Makefile").read_text(), re.M)


@pytest.mark.parametrize("page", list(filter(shown_steps, PAGES)), ids=lambda page: page.name)
def test_shown_commands_work(page, run, build_directory, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples", ignore=lambda *_: ["weft-out"])
    (tmp_path / "build").symlink_to(build_directory)
    variables = {"PATH": f"{build_directory}:{os.environ['PATH']}"}
    folder = tmp_path
    for command, shown_output in shown_steps(page):
        words = shlex.split(command, comments=True)
        if words[0] == "cd":
            folder /= words[1]
            assert folder.is_dir(), command
        elif words[0] == "make" and folder == tmp_path and "-C" not in words:
            # The project's own goals run for minutes, and one of them runs this test.
            assert is_goal_of_makefile(words[1]), command
        else:
            result = run("bash", "-eo", "pipefail", "-c", command, cwd=folder, env=variables)
            assert set(shown_output) <= set(result.stdout.splitlines()), result.stdout


def test_a_folder_includes_only_from_those_above_it():
    rows = re.findall(r"^\| (`\w+/`.*?) \|", (ROOT / "docs/architecture.md").read_text(), re.M)
    order = re.findall(r"\w+", " ".join(rows))
    assert sorted(order) == sorted(folder.name for folder in (ROOT / "hls").iterdir())
    for place, folder in enumerate(order):
        for file in (ROOT / "hls" / folder).glob("*.[ch]"):
            included = set(re.findall(r'^#include "(\w+)/', file.read_text(), re.M))
            assert included <= set(order[: place + 1]), file
