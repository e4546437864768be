"""feature: a frame with each feature, on a small and a large input, and its time over that of the plain input."""

import io
from collections.abc import Callable, Iterator
from functools import cache, partial
from hashlib import sha256
from pathlib import Path

from PIL import Image

from . import formats, scenes, shapes
from .model import Model, Texels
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


def png(texels: Texels) -> bytes:
    file = io.BytesIO()
    Image.fromarray(texels).save(file, "png")
    return file.getvalue()


def scene_file(rig: Rig, text: str) -> Path:
    rig.file("ripples.png", lambda: png(shapes.ripples(1024)))
    rig.file("blossom.png", lambda: png(shapes.blossom(512, 0.3)))
    rig.file("sky.hdr", formats.sky)
    return rig.file(f"{sha256(text.encode()).hexdigest()}.toml", text.encode)


def inputs(rig: Rig, skinned: bool = False) -> Iterator[Path]:
    yield rig.glb(scenes.sheets, skinned=skinned)
    if not rig.quick:
        yield rig.glb(scenes.knots, skinned=skinned)


def against_plain(rig: Rig, times: list[float]) -> str:
    plain = [plain_ms(rig, path) for path in inputs(rig)]
    return "   ".join(f"{ms:8.2f} ms {ms / usual:6.2f}x" for ms, usual in zip(times, plain, strict=True))


@cache
def plain_ms(rig: Rig, path: Path) -> float:
    return rig.turntable(path).frame_ms


def variant(look: str = "", *flags: str, render: str = "") -> Case:
    """The inputs with a scene file's look keys, flags, and a scene file's render options."""

    def case(rig: Rig) -> str:
        texts = [f'[render]\n{render}\n[[object]]\nmodel = "{path.name}"\n{look}\n' for path in inputs(rig)]
        return against_plain(rig, [rig.turntable(scene_file(rig, text), *flags).frame_ms for text in texts])

    return case


def flagged(*flags: str) -> Case:
    return variant("", *flags)


def blend(source: str = "src-alpha", destination: str = "one-minus-src-alpha", equation: str = "add") -> Case:
    keys = f'source = "{source}", destination = "{destination}", equation = "{equation}"'
    return variant(f"blend = {{ {keys}, constant = [0.6, 0.5, 0.4, 0.3] }}")


def skinning(rig: Rig) -> str:
    return against_plain(rig, [rig.turntable(path).frame_ms for path in inputs(rig, skinned=True)])


def counted(make: Callable[[Rig, int], Path], rig: Rig) -> str:
    """For what has no plain twin: 20,000 of it, and 500,000."""
    counts = [20_000] if rig.quick else [20_000, 500_000]
    return "   ".join(f"{rig.turntable(make(rig, count)).frame_ms:8.2f} ms {count:7}" for count in counts)


def primitives(maker: Callable[..., Model]) -> Case:
    return partial(counted, lambda rig, count: rig.glb(maker, count))


def particles(style: str) -> Case:
    def make(rig: Rig, count: int) -> Path:
        texture = 'texture = "blossom.png"' if style == "billboards" else ""
        emitter = f"""[[emitter]]
            position = [0, -0.8, 0]
            rate = {count / 2}
            life = 2
            velocity = [0, 2.6, 0]
            cone = 20
            gravity = [0, -2.4, 0]
            size = {4 / count**0.5}
            color = "#80c0ff60"
            draw = "{style}"
            {texture}"""
        return scene_file(rig, emitter)

    return partial(counted, make)


CASES: dict[str, Case] = {
    "plain": flagged(),
    "unlit": flagged("--unlit"),
    "opaque": variant('blend = "off"'),
    "clear-background": flagged("--background=transparent"),
    "orthographic": flagged("--orthographic"),
    "eye-inside": flagged("--eye=0,0.1,0.3", "--near=0.01"),
    **{f"samples-{count}": flagged(f"--samples={count}") for count in (1, 8, 16)},
    **{
        f"method-{method}": flagged(f"--transparency={method}")
        for method in ("as-drawn", "sorted-objects", "sorted-faces", "back-faces-first")
    },
    "blend-space-srgb": flagged("--blend-space=srgb"),
    **{f"blend-{preset}": variant(f'blend = "{preset}"') for preset in ("premultiplied", "add", "multiply")},
    **{f"equation-{name}": blend(equation=name) for name in ("subtract", "reverse-subtract", "min", "max")},
    **{f"source-{factor}": blend(source=factor) for factor in FACTORS},
    **{f"destination-{factor}": blend(destination=factor) for factor in FACTORS},
    "depth-test-off": variant("depth = { test = false }"),
    "texture": variant('texture = "blossom.png"'),
    "cut-out": variant('texture = "blossom.png"\nalpha-test = 0.15\nblend = "off"'),
    "glass": variant('color = "#d0f0ff"\ntransmission = 0.9\nroughness = 0.1'),
    "studio": flagged("--environment=studio"),
    "environment": variant(render='environment = "sky.hdr"'),
    "maps": variant(MAPS),
    "maps-and-environment": variant(MAPS, render='environment = "sky.hdr"'),
    "edges": flagged("--edges"),
    "outline": flagged("--outline"),
    "section": flagged("--section=z"),
    "section-caps": flagged("--section=z", "--caps"),
    "skinning": skinning,
    "lines": primitives(scenes.wires),
    "points": primitives(scenes.dust),
    **{f"particles-{style}": particles(style) for style in ("billboards", "points", "streaks")},
}
