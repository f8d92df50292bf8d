"""An installed weft stands alone."""

import pytest

KERNEL = """#include <weft/fixed.h>
int twice(int x) { return 2 * x; }
"""


@pytest.fixture
def make(run, repository, build_directory):
    def run_make(*words):
        build = f"BUILD={build_directory.relative_to(repository)}"
        run("make", build, *words, cwd=repository)

    return run_make


def test_install_and_uninstall(make, run, tmp_path):
    prefix = tmp_path / "a prefix"
    make("install", f"PREFIX={prefix}")
    weft = prefix / "bin/weft"
    headers = prefix / "share/weft/include"
    assert run(weft, "--include-dir").stdout == f"{headers}\n"

    (tmp_path / "twice.c").write_text(KERNEL)
    assert "PASS" in run(weft, "sim", "twice.c", "--simulator", "icarus").stdout
    (headers / "weft/fixed.h").unlink()
    assert "fixed.h" in run(weft, "build", "twice.c", status=1).stderr

    make("uninstall", f"PREFIX={prefix}")
    assert not [path for path in prefix.rglob("*") if not path.is_dir()]


def test_package(make, run, weft, build_directory):
    make("deb")
    version = weft("--version").stdout.split()[1]
    (package,) = build_directory.glob(f"weft_{version}_*.deb")
    needed = run("dpkg-deb", "--field", package, "Depends").stdout
    assert "clang-19" in needed
    assert "libllvm19" in needed
    listing = run("dpkg-deb", "--contents", package).stdout
    for path in ("bin/weft", "share/weft/include/weft/stream.h", "share/man/man1/weft.1.gz"):
        assert f"./usr/{path}\n" in listing
    assert run(build_directory / "package/usr/bin/weft", "--include-dir").stdout.startswith("/usr/")
