"""feature: a frame with each feature through Rust, on a small and a large input, and its time over the plain one's."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from . import formats, glb, interfaces, scenes, shapes
from .figures import Figure, Row, ms
from .interfaces import Job
from .model import Model
from .rig import Case, Rig

FACTORS = ["zero", "one", "src-alpha-saturate"] + [
    f"{sign}{side}-{channel}"
    for side in ("src", "dst", "constant")
    for channel in ("color", "alpha")
    for sign in ("", "one-minus-")
]
MAPS = """texture = "ripples.png"
normal-texture = "ripples.png"
emissive-texture = "blossom.png"
emissive = "#202020"
metallic = 0.5
clearcoat = 1"""
# Of lines, points and particles.
COUNTS = {"small": 20_000, "large": 500_000}


class Feature(NamedTuple):
    # The tables of a scene file, for the "small" or the "large" input.
    tables: Callable[[Rig, str], str]
    options: dict[str, Any]
    output: str = "color"
    like_plain: bool = True

    def jobs(self, rig: Rig) -> Iterator[tuple[str, Job]]:
        rig.file("ripples.png", lambda: glb.picture(shapes.ripples(1024)))
        rig.file("blossom.png", lambda: glb.picture(shapes.blossom(512, 0.3)))
        rig.file("sky.hdr", formats.sky)
        for size in ["small"] if rig.quick else ["small", "large"]:
            yield size, Job(rig.scene_file(self.tables(rig, size), **self.options), self.output)


def placed(path: Path, look: str = "") -> str:
    return f'[[object]]\nmodel = "{path.name}"\n{look}\n'


def variant(look: str = "", skinned: bool = False, output: str = "color", **options: object) -> Feature:
    """Twelve sheets or a million triangles, with a scene file's look keys and render options."""

    def tables(rig: Rig, size: str) -> str:
        return placed(rig.glb(scenes.sheets if size == "small" else scenes.knots, skinned=skinned), look)

    return Feature(tables, options, output)


def blend(source: str = "src-alpha", destination: str = "one-minus-src-alpha", equation: str = "add") -> Feature:
    keys = f'source = "{source}", destination = "{destination}", equation = "{equation}"'
    return variant(f"blend = {{ {keys}, constant = [0.6, 0.5, 0.4, 0.3] }}")


def primitives(maker: Callable[..., Model]) -> Feature:
    return Feature(lambda rig, size: placed(rig.glb(maker, COUNTS[size])), {}, like_plain=False)


def particles(style: str) -> Feature:
    def tables(_: Rig, size: str) -> str:
        texture = 'texture = "blossom.png"' if style == "billboards" else ""
        return f"""[[emitter]]
            position = [0, -0.8, 0]
            rate = {COUNTS[size] / 2}
            life = 2
            velocity = [0, 2.6, 0]
            cone = 20
            gravity = [0, -2.4, 0]
            size = {4 / COUNTS[size] ** 0.5}
            color = "#80c0ff60"
            draw = "{style}"
            {texture}"""

    return Feature(tables, {}, like_plain=False)


# The one table of features, for every interface.
FEATURES = {
    "plain": variant(),
    "unlit": variant(unlit=True),
    "opaque": variant('blend = "off"'),
    "clear-background": variant(background="transparent"),
    "orthographic": variant(height=2, fov=None),
    "eye-inside": variant(eye=[0, 0.1, 0.3], near=0.01),
    **{f"samples-{count}": variant(samples=count) for count in (1, 8, 16)},
    **{
        f"method-{method}": variant(transparency=method)
        for method in ("as-drawn", "sorted-objects", "sorted-faces", "back-faces-first")
    },
    "blend-space-srgb": variant(blend_space="srgb"),
    **{f"blend-{preset}": variant(f'blend = "{preset}"') for preset in ("premultiplied", "add", "multiply")},
    **{f"equation-{name}": blend(equation=name) for name in ("subtract", "reverse-subtract", "min", "max")},
    **{f"source-{factor}": blend(source=factor) for factor in FACTORS},
    **{f"destination-{factor}": blend(destination=factor) for factor in FACTORS},
    "depth-test-off": variant("depth = { test = false }"),
    "texture": variant('texture = "blossom.png"'),
    "cut-out": variant('texture = "blossom.png"\nalpha-test = 0.15\nblend = "off"'),
    "glass": variant('color = "#d0f0ff"\ntransmission = 0.9\nroughness = 0.1'),
    "studio": variant(environment="studio"),
    "environment": variant(environment="sky.hdr"),
    "maps": variant(MAPS),
    "maps-and-environment": variant(MAPS, environment="sky.hdr"),
    "edges": variant(edges=True),
    "outline": variant(outline=True),
    "section": variant(section=["z"]),
    "section-caps": variant(section=["z"], caps=True),
    "skinning": variant(skinned=True),
    **{f"output-{output}": variant(output=output) for output in ("linear", "depth", "normal", "id", "layers")},
    "lines": primitives(scenes.wires),
    "points": primitives(scenes.dust),
    **{f"particles-{style}": particles(style) for style in ("billboards", "points", "streaks")},
}


@cache
def frames(name: str, rig: Rig) -> dict[str, interfaces.Frames]:
    return {size: interfaces.rust(job, rig) for size, job in FEATURES[name].jobs(rig)}


def measure(name: str, rig: Rig) -> Row:
    row = Row()
    for size, timed in frames(name, rig).items():
        row[f"Frame, {size}"] = ms(timed.ms)
        if FEATURES[name].like_plain:
            row[f"Over plain, {size}"] = Figure(timed.ms / frames("plain", rig)[size].ms, "x")
        row[f"Serial, {size}"] = timed.serial
    return row


CASES: dict[str, Case] = {name: partial(measure, name) for name in FEATURES}
