"""race: a frame of pellucid's exact order beside one of OpenGL's unsorted blending."""

from functools import partial
from statistics import median

from . import opengl, scenes
from .rig import Case, Rig


def race(maker: scenes.Maker, samples: int, rig: Rig) -> str:
    path, flag = rig.glb(maker), f"--samples={samples}"
    ours = rig.turntable(path, flag).frame_ms
    peer = opengl.Peer(rig.model(maker), rig.size, samples)
    theirs = median(peer.turntable(rig.frames))
    if rig.pictures:
        stem = rig.pictures / f"{maker.__name__}-{samples}"
        rig.run("render", *rig.staged(path, flag), f"--output={stem}-pellucid.png")
        peer.picture().save(f"{stem}-opengl.png")
    rig.ratios.setdefault(samples, []).append(theirs / ours)
    return f"pellucid {ours:8.2f} ms   OpenGL {theirs:8.2f} ms   {theirs / ours:6.2f}x"


CASES: dict[str, Case] = {
    f"{maker.__name__}@{samples}": partial(race, maker, samples) for samples in (1, 4) for maker in scenes.RACE
}
