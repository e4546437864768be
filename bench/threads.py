"""threads: one thread against all, the serial share that Amdahl's law gives, and the memory of each added thread."""

from functools import partial

from . import scenes
from .rig import Case, Failed, Rig


def scaling(maker: scenes.Maker, flags: list[str], rig: Rig) -> str:
    path = rig.glb(maker)
    one, many = rig.turntable(path, "--threads=1", *flags), rig.turntable(path, *flags)
    added, gain = many.threads - 1, one.frame_ms / many.frame_ms
    if not added:
        raise Failed("this machine has one core")
    serial, megabytes = (many.threads / gain - 1) / added, (many.peak_mb - one.peak_mb) / added
    return f"{one.frame_ms:8.2f} to {many.frame_ms:8.2f} ms {gain:6.2f}x   serial {serial:6.1%} {megabytes:6.1f} MB"


CASES: dict[str, Case] = {
    **{maker.__name__: partial(scaling, maker, []) for maker in scenes.RACE},
    "model-in-one-tile": partial(scaling, scenes.knots, ["--zoom=0.015"]),
    "sorted-faces": partial(scaling, scenes.knots, ["--transparency=sorted-faces"]),
    "outline": partial(scaling, scenes.knots, ["--outline"]),
}
