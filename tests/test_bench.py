"""`make bench` on a small tree that has the layout of the public suites."""

import re
import sys

import pytest

FILES = {
    "CHStone/mips/mips.c": """#include <stdio.h>
const int outData[3] = {0, 1, 4};
int main(void) {
  int wrong = 0;
  for (int i = 0; i < 3; i++)
    wrong += i * i != outData[i];
  printf("%d\\n", wrong);
  return wrong;
}
""",
    "MachSuite/common/support.c": "#include <stdio.h>\n",
    "MachSuite/common/harness.c": """int main(void) {
  int key;
  fclose(fopen("output.data", "w"));
  return fscanf(fopen("input.data", "r"), "%d", &key) != 1 || run(key) || puts("Success.") < 0;
}
""",
    "MachSuite/sort/radix/Makefile": "KERN=sort\n",
    "MachSuite/sort/radix/hls.tcl": "set_top count\n",
    "MachSuite/sort/radix/input.data": "4\n",
    "MachSuite/sort/radix/sort.h": "#define N 4\nvoid count(int bucket[N], int key);\n",
    "MachSuite/sort/radix/sort.c": """#include "sort.h"
void count(int bucket[N], int key) { bucket[key] = 1; }
""",
    "MachSuite/sort/radix/local_support.c": """#include "sort.h"
int run(int key) { int bucket[N] = {0}; count(bucket, key); return bucket[0]; }
""",
}


@pytest.fixture
def bench(run, repository, build_directory, tmp_path):
    for name, text in FILES.items():
        (tmp_path / "my suites" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "my suites" / name).write_text(text)
    command = [sys.executable, "-B", repository / "tools/bench.py", repository / "examples/kernels"]
    command += ["--weft", build_directory / "weft", "--simulator", "builtin"]
    return lambda *names, **options: run(
        *command, "--suites", "my suites", "--only", *names, **options
    )


def test_the_suites_pass_and_are_left_as_they_were(bench, tmp_path):
    output = bench("gcd", "chstone/mips*", "machsuite/*").stdout
    assert output.endswith("5 passed, 0 failed\n")
    assert re.search(r"radix +pass +reported: .* writes element 4 of `bucket`", output)
    assert re.search(r"radix/padded +pass( +\d+){6}\n", output)
    root = tmp_path / "my suites"
    files = (path for path in root.rglob("*") if path.is_file())
    assert {str(path.relative_to(root)): path.read_text() for path in files} == FILES


def test_a_program_that_counts_a_wrong_result_fails(bench, tmp_path):
    source = tmp_path / "my suites/CHStone/mips/mips.c"
    source.write_text(source.read_text().replace("4}", "5}"))
    assert re.search(r"chstone/mips +FAIL", bench("chstone/mips", status=1).stdout)


def test_an_unknown_name_is_refused(bench):
    assert "no program matches gdc" in bench("gdc", status=2).stderr
