"""small: frames of 224x224, each built-in scene with default settings, and a step of a million particles."""

import re
from functools import partial
from pathlib import Path

from . import scenes
from .figures import Row, ms
from .rig import Case, Failed, Rig

DEMOS = sorted(path.stem for path in Path(__file__).parents[1].glob("crates/scenefile/demos/*.toml"))
THUMBNAIL = ("--size=224x224", "--frames=200")


def demo(name: str, rig: Rig) -> Row:
    return {"Frame": ms(rig.bench(f"demo:{name}", f"--frames={9 * rig.frames}", "--fps=5").frame_ms, most=1000 / 60)}


def particles(rig: Rig) -> Row:
    """They move, are born and die, but are not drawn."""
    report = rig.run(example="advance").output
    if not (found := re.search(r"([\d.]+) ms a frame", report)):
        raise Failed(report)
    return {"Frame": ms(float(found[1]), most=10)}


CASES: dict[str, Case] = {
    "fixed-cost": lambda rig: {"Frame": ms(rig.turntable(rig.glb(scenes.speck), *THUMBNAIL).frame_ms, most=0.1)},
    "10000-triangles": lambda rig: {"Frame": ms(rig.turntable(rig.glb(scenes.knots, 10_000), *THUMBNAIL).frame_ms)},
    **{f"demo-{name}": partial(demo, name) for name in DEMOS},
    "particle-step": particles,
}
