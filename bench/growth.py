"""growth: a frame's time and the process's peak memory, before and after something is made ten times as large."""

from collections.abc import Callable

from . import scenes
from .figures import Figure, Row, ms
from .model import Model
from .rig import Case, Rig, Timing

MOST = 12


def row(small: Timing, large: Timing) -> Row:
    return {
        "Frame before": ms(small.frame_ms),
        "Frame after": ms(large.frame_ms),
        "Growth of time": Figure(large.frame_ms / small.frame_ms, "x", most=MOST),
        "Peak after": Figure(large.peak_mb, "MB"),
        "Growth of memory": Figure(large.peak_mb / small.peak_mb, "x", most=MOST),
    }


def more(maker: Callable[..., Model], count: int, *flags: str, rest: tuple[float, ...] = ()) -> Case:
    def case(rig: Rig) -> Row:
        least = count // 4 if rig.quick else count
        return row(*(rig.turntable(rig.glb(maker, amount, *rest), *flags) for amount in (least, 10 * least)))

    return case


def pixels(maker: scenes.Maker, width: int, height: int) -> Case:
    sizes = [f"--size={round(width / shrink)}x{round(height / shrink)}" for shrink in (10**0.5, 1)]
    return lambda rig: row(*(rig.turntable(rig.glb(maker), size, "--frames=2") for size in sizes))


# A name says what there is afterwards.
CASES: dict[str, Case] = {
    "2M-triangles": more(scenes.knots, 200_000),
    "10000-objects": more(scenes.swarm, 1000),
    # The layers are so faint that none can be left out.
    "200-crossing-layers": more(scenes.veils, 20, rest=(0.01,)),
    "10000-crossing-layers-at-32x32": more(scenes.veils, 1000, "--size=32x32", "--zoom=4", rest=(0.001,)),
    "1M-triangles-in-one-tile": more(scenes.knots, 100_000, "--zoom=0.015"),
    "mist-at-4K": pixels(scenes.mist, 3840, 2160),
    "grove-at-8K": pixels(scenes.grove, 7680, 4320),
}
