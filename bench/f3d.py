"""f3d: the whole process from a model file to a 1280x720 PNG beside F3D, and its peak memory."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from PIL import Image

from . import formats, glb, shapes
from .figures import Figure, Row, ms
from .files import SMALL_PNG_MS
from .model import Mesh, Part
from .rig import Case, Rig, Skipped

WIDTH, HEIGHT = 1280, 720
MODELS = {
    **{name: name for name in ("bracket", "horse", "heart", "wheel", "sofa", "lamp")},
    "spider": "obj/spider/spider.obj",
    "fox": "gltf/Fox/glTF-Binary/Fox.glb",
}
# The library's defaults: no anti-aliasing and no ordering of transparency, which is the least work that it can do.
F3D = f"""
import sys, f3d
f3d.Engine.autoload_plugins()
engine = f3d.Engine.create_egl()
engine.window.size = {WIDTH}, {HEIGHT}
engine.scene.add(sys.argv[1])
engine.window.render_to_image().save(sys.argv[2])
"""


def race(path: Path, least: float, runs: int, rig: Rig) -> Row:
    """The two take turns, after a run of each that fills the caches of files and shaders if there are several."""
    picture = rig.folder / "out.png"
    commands: list[list[str | Path]] = [
        [rig.binary, "render", path, f"--size={WIDTH}x{HEIGHT}", "-o", picture],
        [sys.executable, "-c", F3D, path, picture],
    ]
    rounds = [[rig.process(*command) for command in commands] for _ in range(runs + (runs > 1))][-runs:]
    ours, theirs = (median(run.ms for run in side) for side in zip(*rounds, strict=True))
    peaks = [Figure(run.peak_mb, "MB") for run in rounds[0]]
    times = {"pellucid": ms(ours), "F3D": ms(theirs), "Ratio": Figure(theirs / ours, "x", least)}
    return times | {"pellucid's peak": peaks[0], "F3D's peak": peaks[1]}


def public(name: str, rig: Rig) -> Row:
    row = race(rig.public(name), 10, 3, rig)
    # With 17 million texels, the lamp is no small model.
    return row if name == "lamp" else row | {"pellucid": ms(row["pellucid"].value, SMALL_PNG_MS)}


def large(name: str, content: Callable[[], bytes], data: int, rig: Rig) -> Row:
    """`data` is its bytes as 32-bit attributes and indices, and 8-bit RGBA texels."""
    if rig.quick:
        raise Skipped("it is large")
    path = rig.file(name, content)
    # A first run also pays for the system's finding that much memory.
    rig.run("render", str(path), "-o", str(rig.folder / "out.png"))
    row = race(path, 3, 1, rig)
    row["Peak over data"] = Figure((1e6 * row["pellucid's peak"].value - 4 * WIDTH * HEIGHT) / data, "x", most=3)
    if path.suffix == ".obj":
        row["Read at"] = Figure(path.stat().st_size / 1e3 / rig.process_ms("info", str(path)), "MB/s", least=300)
    return row


def wave(squares: int) -> Mesh:
    """A wavy sheet with this many squares along each side."""
    x, y = (axis.ravel() for axis in np.meshgrid(*[np.linspace(0, 1, squares + 1, dtype="f4")] * 2))
    positions = np.stack([x, y, np.sin(20 * x * y) / 10], axis=1)
    return Mesh(positions, shapes.cells(squares, squares), uvs=positions[:, :2])


def photographs() -> bytes:
    """Eight squares, each with a JPEG of 2048 by 2048 texels."""
    square, noise = wave(1), np.random.default_rng(0)

    def part(k: int) -> Part:
        texels = Image.fromarray(noise.integers(0, 256, (128, 128, 3), dtype=np.uint8)).resize((2048, 2048))
        positions = square.positions * [1, 1, 0] + [k % 4, k // 4, 0]
        mesh = replace(square, positions=positions, normals=np.tile([0.0, 0.0, 1.0], (4, 1)))
        return Part(mesh, mode="OPAQUE", texture=np.asarray(texels))

    return glb.encode([part(k) for k in range(8)])


LARGE: dict[str, tuple[Callable[[], bytes], int]] = {
    "10M.stl": (lambda: formats.stl(wave(2237)), 2 * 2237**2 * 36),
    "10M.ply": (lambda: formats.ply(wave(2237)), 2238**2 * 12 + 2 * 2237**2 * 12),
    "2M.obj": (lambda: formats.obj(wave(1000)), 1001**2 * 12 + 2 * 1000**2 * 12),
    "2M-mapped.obj": (lambda: formats.mapped_obj(wave(1000)), 1001**2 * 32 + 2 * 1000**2 * 12),
    "textures.glb": (photographs, 8 * 2048**2 * 4),
}
CASES: dict[str, Case] = {
    **{name: partial(public, model) for name, model in MODELS.items()},
    **{name: partial(large, name, *rest) for name, rest in LARGE.items()},
}
