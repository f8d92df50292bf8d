"""Stages that hand images on in arrays and streams, to be split into tasks."""

from dataclasses import dataclass
from random import Random

from .kernels import Lines

TYPES = ["unsigned char", "unsigned short", "unsigned"]


@dataclass
class Image:
    name: str
    is_stream: bool = False
    is_read: bool = False


class Pipeline:
    """All arithmetic is unsigned, and no stage reads what is undefined."""

    calls = 6

    def __init__(self, random: Random) -> None:
        self.random = random
        self.is_flat = self.chance(0.3)  # one long row, so that each stage is a single loop
        self.height = 1 if self.is_flat else random.randint(5, 9)
        self.width = random.randint(30, 70) if self.is_flat else random.randint(5, 14)
        self.rows = "rows" if not self.is_flat and self.chance(0.2) else str(self.height)
        self.columns = "columns" if self.is_flat and self.chance(0.5) else str(self.width)
        self.tiles = random.choice(["1", "1", "1", "3", "n % 4"])
        self.stream_share = random.choice([0, 0, 0.4, 1])
        self.disorder = random.choice([0, 0.1, 0.4])
        self.images = [Image("in[t]")]
        self.scalars = ["n"]
        self.outside: Lines = []
        self.inside: Lines = []
        self.clean_up: Lines = []

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def neighbour(self, image: Image, style: str) -> str:
        down, right = self.random.randint(-2, 1), self.random.randint(-1, 2)
        down, right = (0, right + 19 * down) if self.is_flat else (down, right)
        y, x = f"y + {down}", f"x + {right}"
        if style == "clamp":
            return f"{image.name}[clamp({y}, {self.rows})][clamp({x}, {self.columns})]"
        inside = f"{y} >= 0 && {y} < {self.rows} && {x} >= 0 && {x} < {self.columns}"
        return f"({inside} ? {image.name}[{y}][{x}] : 7u)"

    def read(self, image: Image, is_interior: bool) -> str:
        image.is_read = True
        name = image.name
        if image.is_stream:
            return f"weft_read(&{name})"
        if self.chance(self.disorder):
            return self.random.choice(
                [
                    f"{name}[{self.rows} - 1 - y][x]",
                    f"{name}[y / 2][x / 2]",
                    f"{name}[y][{name}[y][x] % {self.columns}]",
                    f"(n >> x % 32 & 1 ? {name}[y][x] : 3u)",
                    f"({name}[y][x] ^ {name}[0][0])",
                ]
            )
        if self.chance(0.55):
            return f"{name}[y][x]"
        count, style = self.random.randint(1, 4), self.random.choice(["clamp", "border"])
        taps = [
            f"{name}[y + {self.random.randint(-1, 1)}][x + {self.random.randint(-1, 1)}]"
            if is_interior
            else self.neighbour(image, style)
            for _ in range(count)
        ]
        return "(" + " + ".join(f"{2 * i + 1}u * {tap}" for i, tap in enumerate(taps)) + ")"

    def sources(self, is_last: bool) -> list[Image]:
        usable = [image for image in self.images if not (image.is_stream and image.is_read)]
        unread = [image for image in usable if not image.is_read]
        chosen = unread if is_last else usable[-1:]
        other = self.random.choice(usable[1:] or usable)
        return chosen + [other] * (other not in chosen and self.chance(0.4))

    def value(self, sources: list[Image], is_interior: bool) -> Lines:
        lines = [f"unsigned v = {self.random.choice(self.scalars) if self.chance(0.2) else 1};"]
        lines += [f"v = v * 3 + {self.read(image, is_interior)};" for image in sources]
        slow = ["v = v * v >> 3;", "v += v / (n | 1);", "while (v % 4 == 1) v = v / 4;"]
        return lines + [self.random.choice(slow)] * self.chance(0.3)

    def declare(self, image: Image, is_cleared: bool) -> None:
        kind, name = self.random.choice(TYPES), image.name
        is_inside = self.chance(0.6) or (image.is_stream and self.chance(0.8))
        place = self.inside if is_inside else self.outside
        if image.is_stream:
            place.append(f"WEFT_STREAM({kind}) {name} = {{0}};")
            self.clean_up += [f"weft_free(&{name});"] * (is_inside and self.chance(0.5))
            return
        declaration = f"{kind} {name}[{self.height}][{self.width}]"
        is_static = self.chance(0.25)
        place.append(f"{'static ' * is_static}{declaration}{' = {0}' * is_cleared};")
        if self.chance(0.1):
            place.append(f"#pragma HLS STREAM variable={name} type=pipo")
        elif self.chance(0.05):
            place.append(f"#pragma HLS ARRAY_PARTITION variable={name} cyclic factor=2 dim=2")

    def write(self, image: Image) -> Lines:
        name = image.name
        if image.is_stream:
            return [f"weft_write(&{name}, v);"]
        if not self.chance(self.disorder):
            return [f"{name}[y][x] = v;"]
        return self.random.choice(
            [
                [f"{name}[y][{self.columns} - 1 - x] = v;"],
                [f"if (v & 4) {name}[y][x] = v; else {name}[y][x] = 9;"],
                [f"{name}[y][x] = v + (y > 1 ? {name}[y - 1][x] : 0);"],
                [f"{name}[y][x] = v;", f"{name}[y][x / 2] = v + 1;"],
            ]
        )

    def sweep(self, body: Lines, margin: int = 0, rows: str = "") -> Lines:
        return [
            f"for (int y = {margin}; y < {rows or self.rows} - {margin}; y++)",
            f"for (int x = {margin}; x < {self.columns} - {margin}; x++) {{",
            *body,
            "}",
        ]

    def stage(self, number: int) -> Lines:
        sources = self.sources(False)
        results = [
            Image(f"{letter}{number}", self.chance(self.stream_share))
            for letter in "ab"[: 1 + self.chance(0.25)]
        ]
        has_streams = any(image.is_stream for image in sources + results)
        is_interior = not has_streams and not self.is_flat and self.chance(0.3)
        body = self.value(sources, is_interior)
        for image in results:
            is_sparse = not image.is_stream and self.chance(self.disorder / 2)
            self.declare(image, is_interior or is_sparse)
            body += [f"if (v & 2) {image.name}[y][x] += v;"] if is_sparse else self.write(image)
        self.images += results
        if not self.chance(0.2):
            return self.sweep(body, int(is_interior))
        total = f"total{number}"
        self.scalars.append(total)
        start = f"unsigned {total} = {self.random.choice(['0', 'state', '*carry'])};"
        return [start, *self.sweep([*body, f"{total} += v;"], int(is_interior))]

    def last_stage(self) -> Lines:
        body = [*self.value(self.sources(True), False), "out[t][y][x] = v;", "sum += v;"]
        body += [self.random.choice(["if (v % 61 == 0) break;", "if (v % 61 == 0) return v;"])] * (
            self.chance(self.disorder)
        )
        lines = self.sweep(body, rows=f"({self.rows} > 0)" if self.chance(0.1) else "")
        return ["if (n & 16)", *lines] if self.chance(self.disorder) else lines

    def source(self) -> str:
        stages = [line for i in range(self.random.randint(1, 4)) for line in self.stage(i)]
        stages += self.last_stage()
        for variable in ["state", "*carry"]:
            stages += [f"{variable} += {self.random.choice(self.scalars)};"] * self.chance(0.3)
        pragma = ["#pragma HLS DATAFLOW"] * self.chance(0.85)
        shape = f"[3][{self.height}][{self.width}]"
        is_loop = self.tiles != "1"
        lines = [
            "#include <weft/stream.h>",
            "static int clamp(int i, int n) { return i < 0 ? 0 : i >= n ? n - 1 : i; }",
            f"unsigned top(const unsigned char in{shape}, unsigned out{shape},",
            "unsigned n, unsigned *carry) {",
            *pragma * (not is_loop),
            "static unsigned state;",
            "unsigned sum = 0;",
            f"int rows = n / 4 % {self.height + 1};",
            f"int columns = n / 4 % {self.width + 1};",
            *self.outside,
            f"for (unsigned t = 0; t < {self.tiles}; t++) {{" if is_loop else "{ const int t = 0;",
            *pragma * is_loop,
            *self.inside,
            *stages,
            *self.clean_up,
            "}",
            "return sum + state;",
            "}",
        ]
        return "\n".join(lines) + "\n"
