"""file: loading each format, and the whole process from its start to each kind of output."""

from functools import partial

import numpy as np

from . import formats, scenes, shapes
from .rig import Case, Rig


def sizes(rig: Rig) -> list[int]:
    return [10_000] if rig.quick else [10_000, 1_000_000]


def load(extension: str, rig: Rig) -> str:
    def column(triangles: int) -> str:
        write = formats.WRITERS[extension]
        path = rig.file(f"{triangles}.{extension}", lambda: write(shapes.knot(3, 1, triangles, np.eye(3))))
        ms = rig.turntable(path, "--size=8x8", "--frames=1").load_ms
        return f"{ms:8.2f} ms {path.stat().st_size / ms / 1000:5.0f} MB/s"

    return "   ".join(map(column, sizes(rig)))


def write(name: str, flags: list[str], rig: Rig) -> str:
    paths = [rig.glb(scenes.knots, triangles) for triangles in sizes(rig)]
    times = [rig.process_ms("render", str(path), f"--output={rig.folder / name}", *flags) for path in paths]
    return "   ".join(f"{ms:8.2f} ms{'':11}" for ms in times).rstrip()


CASES: dict[str, Case] = {
    **{f"load-{extension}": partial(load, extension) for extension in formats.WRITERS},
    **{f"write-{kind}": partial(write, f"out.{kind}", []) for kind in ("png", "jpg", "webp", "exr")},
    **{
        f"write-{kind}-10-frames": partial(write, f"out.{kind}", ["--turntable", "--frames=10"])
        for kind in ("apng", "gif", "mp4")
    },
    **{
        f"write-{what}": partial(write, "out.png", [f"--show={what}"])
        for what in ("depth", "normal", "id", "depth-complexity")
    },
}
