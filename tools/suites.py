"""The programs of CHStone and MachSuite, as `weft sim` needs them. The suites are only read."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

# The file that has main, and the array of expected values.
CHSTONE = {
    "adpcm": ("adpcm.c", "test_result"),
    "aes": ("aes.c", "out_enc_statemt"),
    "blowfish": ("bf.c", "out_key"),
    "dfadd": ("dfadd.c", "z_output"),
    "dfdiv": ("dfdiv.c", "z_output"),
    "dfmul": ("dfmul.c", "z_output"),
    "dfsin": ("dfsin.c", "test_out"),
    "gsm": ("gsm.c", "outData"),
    "jpeg": ("main.c", "hana_bmp"),
    "mips": ("mips.c", "outData"),
    "motion": ("mpeg2.c", "outPMV"),
    "sha": ("sha_driver.c", "outData"),
}
# The array that a kernel overruns by one word.
OVERRUNS = {"sort/radix": "bucket"}
HARNESS = '#include "local_support.c"\n#include "support.c"\n#include "harness.c"\n'
# Native code does not give this kernel's check.data either, so the harness's verdict is set aside.
WRONG_CHECK_DATA = "backprop/backprop"
LENIENT_HARNESS = f"""#define main harness
{HARNESS}#undef main
int main(void) {{ harness(1, 0); return 0; }}
"""


@dataclass(frozen=True)
class Program:
    name: str
    folder: Path  # of which a copy is the working directory
    design: tuple[str, ...]  # the arguments of `weft build`
    testbench: str = ""  # its text
    edit: tuple[str, str] | None = None  # a pattern and its replacement, in the copy's C
    must_print: str = ""  # a pattern
    must_fail: bool = False

    def copy_to(self, directory: Path) -> None:
        for path in self.folder.iterdir():
            if path.is_file():
                shutil.copyfile(path, directory / path.name)
        for path in directory.glob("*.[ch]"):
            if self.edit:
                path.write_text(re.sub(*self.edit, path.read_text("latin-1")), "latin-1")


def chstone(root: Path) -> Iterator[Program]:
    """Each prints and returns how many of its results are not the expected ones."""
    for name, (file, expected) in CHSTONE.items():
        design = (file, "--top", "main")
        program = Program(f"chstone/{name}", root / name, design, must_print=r"\b0\nPASS")
        yield program
        yield replace(
            program,
            name=f"{program.name}/corrupted",
            edit=(rf"(\w +{expected} *\[[^=;]*=[\s{{]*)", r"\g<1>1 ^ "),
            must_print=r"\b1\nPASS",
        )


def setting(pattern: str, path: Path) -> str:
    return str(re.findall(pattern, path.read_text(), re.MULTILINE)[0])


def machsuite(root: Path) -> Iterator[Program]:
    """The harness compares the native results with check.data."""
    for script in sorted(root.glob("*/*/hls.tcl")):
        folder, name = script.parent, str(script.parent.relative_to(root))
        file = setting(r"^KERN=(\w+)", folder / "Makefile") + ".c"
        includes = ("-I", str(root / "common"), "-I", str(folder))  # some go by way of "../.."
        design = (file, "--top", setting(r"^set_top (\w+)", script), *includes)
        program = Program(f"machsuite/{name}", folder, design, HARNESS, must_print="Success")
        if name == WRONG_CHECK_DATA:
            program = replace(program, testbench=LENIENT_HARNESS, must_print="")
        if array := OVERRUNS.get(name):
            complaint = rf"element (\d+) of `{array}`, which has \1\b"
            yield replace(program, must_print=complaint, must_fail=True)
            padding = (rf"(\bint {array}\[\w+)\]", r"\1 + 1]")
            program = replace(program, name=f"{program.name}/padded", edit=padding)
        yield program
