"""viewer: the real window under Xvfb at 1280x720, while the camera orbits and animations play."""

import json
from functools import partial

from . import scenes
from .rig import Case, Rig
from .small import DEMOS

XVFB = ("xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1080x24", "env", "WINIT_X11_SCALE_FACTOR=1")


def window(model: str, rig: Rig) -> str:
    seconds = 1 if rig.quick else 3
    report = json.loads(rig.run("view", model, "--size=1280x720", f"--bench={seconds}", wrapper=XVFB))
    row = "first picture {first_picture_ms:4.0f} ms {fps:5.1f} a second {frame_ms:5.1f} ms a frame"
    return f"{row}, at {{scale:4.0%}} of the width with {{samples:.1f}} samples".format(**report)


CASES: dict[str, Case] = {
    **{f"demo-{name}": partial(window, f"demo:{name}") for name in DEMOS},
    "million-triangles": lambda rig: window(str(rig.glb(scenes.knots)), rig),
}
