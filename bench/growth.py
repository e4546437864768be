"""growth: a frame's time and the process's peak memory, before and after something is made ten times as large."""

from collections.abc import Callable

from . import scenes
from .model import Model
from .rig import Case, Rig, Timing


def row(small: Timing, large: Timing) -> str:
    time = f"{small.frame_ms:8.2f} to {large.frame_ms:8.2f} ms {large.frame_ms / small.frame_ms:6.2f}x"
    return f"{time}   {small.peak_mb:5.0f} to {large.peak_mb:5.0f} MB {large.peak_mb / small.peak_mb:6.2f}x"


def more(maker: Callable[..., Model], count: int, *flags: str, rest: tuple[float, ...] = ()) -> Case:
    def case(rig: Rig) -> str:
        least = count // 4 if rig.quick else count
        return row(*(rig.turntable(rig.glb(maker, amount, *rest), *flags) for amount in (least, 10 * least)))

    return case


def pixels(maker: scenes.Maker, width: int, height: int) -> Case:
    sizes = [f"--size={round(width / shrink)}x{round(height / shrink)}" for shrink in (10**0.5, 1)]
    return lambda rig: row(*(rig.turntable(rig.glb(maker), size, "--frames=2") for size in sizes))


CASES: dict[str, Case] = {
    "triangles": more(scenes.knots, 200_000),
    "objects": more(scenes.swarm, 1000),
    # The layers are so faint that none can be left out.
    "layers": more(scenes.veils, 20, rest=(0.01,)),
    "thousands-of-crossing-layers": more(scenes.veils, 1000, "--size=32x32", "--zoom=4", rest=(0.001,)),
    "model-in-one-tile": more(scenes.knots, 100_000, "--zoom=0.015"),
    "pixels-4k": pixels(scenes.mist, 3840, 2160),
    "pixels-8k": pixels(scenes.grove, 7680, 4320),
}
