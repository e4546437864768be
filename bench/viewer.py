"""viewer: the real window under Xvfb at 1280x720, while the camera orbits and animations play."""

import math
from functools import partial

from . import interfaces, scenes
from .figures import Figure, Row, ms
from .rig import Case, Rig
from .small import DEMOS


def window(model: str, rate: float, most_ms: float, rig: Rig) -> Row:
    report = interfaces.viewer(model, rig)
    return {
        "First picture": ms(report["first_picture_ms"], most_ms),
        "Frames a second": Figure(report["fps"], "", least=rate),
        "Share of the width": Figure(100 * report["scale"], "%"),
        "Samples": Figure(report["samples"], ""),
    }


# The window shows at most 60 frames a second, so 59 stands for that.
CASES: dict[str, Case] = {
    **{f"demo-{name}": partial(window, f"demo:{name}", 59, 200) for name in DEMOS},
    "million-triangles": lambda rig: window(str(rig.glb(scenes.knots)), 30, math.inf, rig),
}
