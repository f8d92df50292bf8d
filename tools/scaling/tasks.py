"""C functions that are split into concurrent tasks."""

from pathlib import Path

from . import Case

MASK = Path(__file__).parents[2] / "examples/image_pipeline/mask.c"


def stages(count: int) -> dict[str, str]:
    arrays = "".join(f"  int a{stage}[256];\n" for stage in range(1, count))
    loops = "".join(
        f"  for (int i = 0; i < 256; i++) a{stage + 1}[i] = (a{stage}[i] >> 1) + i + {stage};\n"
        for stage in range(count)
    )
    head = f"void top(const int a0[256], int a{count}[256]) {{\n#pragma HLS DATAFLOW\n"
    return {"top.c": f"{head}{arrays}{loops}}}\n"}


def image(_: int) -> dict[str, str]:
    return {"mask.c": MASK.read_text()}


CASES = [
    Case("tasks", 6, stages, "build top.c"),
    Case("rows of an image", 108, image, "build mask.c -DWIDTH=1920 -DHEIGHT={size}"),
]
