"""threads: one thread against all, a frame's serial share, and the memory of each added thread."""

from collections.abc import Callable
from functools import partial
from typing import Any

from . import interfaces, scenes
from .features import placed
from .figures import Figure, Row, ms
from .model import Model
from .rig import Case, Rig, Skipped


def scaling(maker: Callable[..., Model], options: dict[str, Any], rig: Rig, rest: tuple[float, ...] = ()) -> Row:
    path = rig.scene_file(placed(rig.glb(maker, *rest)), **options)
    one, many = rig.bench(str(path), "--threads=1"), rig.bench(str(path))
    if many.threads == 1:
        raise Skipped("this machine has one core")
    return {
        "One thread": ms(one.frame_ms),
        "Gain from all": Figure(one.frame_ms / many.frame_ms, "x", least=1.85),
        "Serial": interfaces.rust(interfaces.Job(path), rig).serial,
        "A thread adds": Figure(max(0, many.peak_mb - one.peak_mb) / (many.threads - 1), "MB", most=64),
    }


CASES: dict[str, Case] = {
    **{maker.__name__: partial(scaling, maker, {}) for maker in scenes.RACE},
    "knots-in-one-tile": partial(scaling, scenes.knots, {"zoom": 0.015}),
    "10000-crossing-layers-at-32x32": partial(
        scaling, scenes.veils, {"size": [32, 32], "zoom": 4}, rest=(10_000, 0.001)
    ),
    "knots-sorted-faces": partial(scaling, scenes.knots, {"transparency": "sorted-faces"}),
    "knots-outline": partial(scaling, scenes.knots, {"outline": True}),
}
