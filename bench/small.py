"""small: frames of 224x224, and each built-in scene with default settings."""

from functools import partial
from pathlib import Path

from . import scenes
from .rig import Case, Rig, Timing

DEMOS = sorted(path.stem for path in Path(__file__).parents[1].glob("crates/scenefile/demos/*.toml"))
THUMBNAIL = ("--size=224x224", "--frames=200")


def row(timing: Timing) -> str:
    return f"{timing.frame_ms:8.3f} ms {1000 / timing.frame_ms:8.0f} a second"


def demo(name: str, rig: Rig) -> str:
    return row(rig.bench(f"demo:{name}", f"--frames={5 * rig.frames}", "--fps=5"))


CASES: dict[str, Case] = {
    "fixed-cost": lambda rig: row(rig.turntable(rig.glb(scenes.speck), *THUMBNAIL)),
    "10000-triangles": lambda rig: row(rig.turntable(rig.glb(scenes.knots, 10_000), *THUMBNAIL)),
    **{f"demo-{name}": partial(demo, name) for name in DEMOS},
}
