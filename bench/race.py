"""race: a frame of pellucid's exact order beside one of OpenGL's unsorted blending."""

from functools import partial
from statistics import median

from . import opengl, scenes
from .figures import Figure, Row, ms
from .rig import Case, Rig


def targets(maker: scenes.Maker, samples: int, simd: str) -> tuple[float, float | None]:
    """The least ratio of a scene, and the least mean of the translucent ones."""
    if maker is scenes.solid:
        return 2, None
    return (3, 7) if samples == 1 else (6, 12) if simd == "avx512" else (4, 7)


def race(maker: scenes.Maker, rig: Rig) -> Row:
    path, model, row = rig.glb(maker), rig.model(maker), Row()
    for samples, name in (4, "4 samples"), (1, "1 sample"):
        flag = f"--samples={samples}"
        ours = rig.turntable(path, flag)
        peer = opengl.Peer(model, rig.size, samples)
        theirs = median(peer.turntable(rig.frames))
        rig.check_alike(f"{maker.__name__}-{samples}", rig.staged(path, flag), "opengl", peer.picture())
        least, mean = targets(maker, samples, ours.simd)
        row |= {f"pellucid, {name}": ms(ours.frame_ms), f"OpenGL, {name}": ms(theirs)}
        row[f"Ratio, {name}"] = Figure(theirs / ours.frame_ms, "x", least, least_mean=mean)
    return row


CASES: dict[str, Case] = {maker.__name__: partial(race, maker) for maker in scenes.RACE}
