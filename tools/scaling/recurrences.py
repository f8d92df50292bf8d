"""Recurrence equations and systolic arrays."""

from . import Case

HEAD = "param N = 32;\ninput short a[N], b[N];\noutput int r;\n"


def chain(count: int) -> dict[str, str]:
    """Each variable reads its own neighbour and the variable before it."""
    lines = [f"local int X{index}[N, N];" for index in range(count)]
    lines.append("X0[i, j] = (X0[i - 1, j] else a[j]) + (X0[i, j - 1] else b[i]);")
    lines += [
        f"X{index}[i, j] = (X{index}[i - 1, j] else {index}) ^ X{index - 1}[i, j];"
        for index in range(1, count)
    ]
    return {"chain.sure": HEAD + "\n".join(lines) + f"\nr = X{count - 1}[N - 1, N - 1];\n"}


def dense(count: int) -> dict[str, str]:
    """Each variable reads eight others, at several distances."""
    lines = [f"local int X{index}[i, j : -2 <= i < N && -2 <= j < N];" for index in range(count)]
    for index in range(count):
        reads = [
            f"X{(index * 3 + step) % count}[i - {step % 3}, j - {step // 3}]"
            for step in range(1, 9)
        ]
        lines.append(f"X{index}[i, j : i < 0 || j < 0] = {index};")
        lines.append(f"X{index}[i, j : i >= 0 && j >= 0] = {' + '.join(reads)};")
    return {"dense.sure": HEAD + "\n".join(lines) + "\nr = X0[N - 1, N - 1];\n"}


def taps(count: int) -> dict[str, str]:
    """One variable reads itself at that many distances."""
    reads = " + ".join(f"X[i - {distance}]" for distance in range(1, count + 1))
    text = (
        f"local int X[i : -{count} <= i < N];\nX[i : i < 0] = 1;\nX[i : i >= 0] = a[i] + {reads};"
    )
    return {"taps.sure": f"{HEAD}{text}\nr = X[N - 1];\n"}


def product(_: int) -> dict[str, str]:
    return {
        "product.sure": "input char A[64, 64], B[64, 16];\noutput int C[64, 16];\n"
        "C[i, j] = sum(k : 0 <= k < 64; A[i, k] * B[k, j]);\n"
    }


def nests(count: int) -> dict[str, str]:
    """Each nest reads what the one before it wrote."""
    lines = [
        f"for (int i = 1; i < 8; i++) for (int j = 0; j < 8; j++) a[i][j] ^= a[i - 1][j] + {index};"
        for index in range(count)
    ]
    return {"nests.c": "void top(int a[8][8]) {\n" + "\n".join(lines) + "\n}\n"}


CASES = [
    Case("equations", 6, chain, "build chain.sure --array 2"),
    Case("equations of eight reads", 4, dense, "graph dense.sure"),
    Case("dependences of a variable", 16, taps, "graph taps.sure"),
    Case("rows of 16 cells", 3, product, "build product.sure --array {size}x16 --device xc7a200t"),
    Case("loop nests as equations", 2, nests, "graph nests.c --style systolic"),
]
