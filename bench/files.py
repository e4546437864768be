"""file: loading each format, and the whole process from its start to each kind of output at 1280x720."""

import math
from functools import partial

import numpy as np
from PIL import Image

from . import formats, scenes, shapes
from .figures import Row, ms
from .rig import Case, Rig

SMALL_PNG_MS = 50


def sizes(rig: Rig) -> dict[str, int]:
    return {"Small": 10_000} | ({} if rig.quick else {"Large": 1_000_000})


def load(extension: str, rig: Rig) -> Row:
    def load_ms(triangles: int) -> float:
        write = formats.WRITERS[extension]
        path = rig.file(f"{triangles}.{extension}", lambda: write(shapes.knot(3, 1, triangles, np.eye(3))))
        return rig.turntable(path, "--size=8x8", "--frames=1").load_ms

    return {heading: ms(load_ms(triangles)) for heading, triangles in sizes(rig).items()}


def load_picture(extension: str, rig: Rig) -> Row:
    """A texture of 256 or 2048 texels a side, without its mip levels."""

    def load_ms(side: int) -> float:
        name = f"ripples-{side}.{extension}"
        Image.fromarray(shapes.ripples(side)[..., :3]).save(rig.folder / name)
        return rig.bench(str(rig.scene_file(f'[[object]]\nshape = "quad"\ntexture = "{name}"', size=[8, 8]))).load_ms

    return {heading: ms(load_ms(side)) for heading, side in zip(sizes(rig), (256, 2048), strict=False)}


def write(name: str, flags: list[str], rig: Rig) -> Row:
    row = Row()
    for heading, triangles in sizes(rig).items():
        time = rig.process_ms("render", str(rig.glb(scenes.knots, triangles)), f"--output={rig.folder / name}", *flags)
        row[heading] = ms(time, SMALL_PNG_MS if (name, flags, triangles) == ("out.png", [], 10_000) else math.inf)
    return row


CASES: dict[str, Case] = {
    **{f"load-{extension}": partial(load, extension) for extension in formats.WRITERS},
    **{f"load-{kind}": partial(load_picture, kind) for kind in ("png", "jpg", "webp", "bmp", "tga", "gif")},
    **{f"write-{kind}": partial(write, f"out.{kind}", []) for kind in ("png", "jpg", "webp", "exr")},
    "write-16-bit-png": partial(write, "out.png", ["--bit-depth=16"]),
    **{
        f"write-{kind}-10-frames": partial(write, f"out.{kind}", ["--turntable", "--frames=10"])
        for kind in ("apng", "gif", "mp4")
    },
    **{
        f"show-{what}": partial(write, "out.png", [f"--show={what}"])
        for what in ("depth", "normal", "id", "depth-complexity")
    },
    **{
        f"npy-{what}": partial(write, "out.png", [f"--outputs={what}"])
        for what in ("linear", "depth", "normal", "id", "layers")
    },
}
