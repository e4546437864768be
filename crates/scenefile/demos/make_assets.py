"""Draws the built-in scenes' textures and their letter, beside this file. Needs numpy and pillow."""

import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw, ImageFont

Array = NDArray[np.float64]
Point = tuple[float, float]

FOLDER = Path(__file__).parent
# Shapes are drawn this many times too large and then reduced, to smooth their edges.
OVERSAMPLE = 4


def rgb(name: str) -> Array:
    return np.array([byte / 255 for byte in ImageColor.getrgb(name)])


def grid(side: int) -> tuple[Array, Array]:
    """The texel centres, from -1 to 1 rightwards and downwards."""
    centres = (np.arange(side) + 0.5) / side * 2 - 1
    x, y = np.meshgrid(centres, centres)
    return x, y


def ramp(value: Array, start: float, end: float) -> Array:
    share = np.clip((value - start) / (end - start), 0, 1)
    return share * share * (3 - 2 * share)


def mix(first: Array, second: Array, share: Array) -> Array:
    return first + (second - first) * share[..., None]


def noise(side: int, across: int, down: int, seed: int) -> Array:
    """Smooth values around 0.5, with about this many bumps each way."""
    coarse = np.random.default_rng(seed).random((down, across), dtype=np.float32)
    return np.asarray(Image.fromarray(coarse).resize((side, side), Image.Resampling.BICUBIC), dtype=np.float64)


def picture(color: Array, alpha: Array | None = None) -> Image.Image:
    if alpha is not None:
        color = np.dstack([np.broadcast_to(color, (*alpha.shape, 3)), alpha])
    return Image.fromarray(np.round(np.clip(color, 0, 1) * 255).astype(np.uint8))


def disc(draw: ImageDraw.ImageDraw, x: float, y: float, radius: float, color: str | tuple[int, ...]) -> None:
    draw.ellipse((x - radius, y - radius, x + radius, y + radius), fill=color)


def stained_glass() -> Image.Image:
    x, y = grid(384)
    turns = np.arange(90)
    seeds = 0.165 * np.sqrt(turns) * np.exp(1j * turns * math.pi * (3 - math.sqrt(5)))
    distances = np.abs((x + 1j * y)[..., None] - seeds)
    nearest, second = np.moveaxis(np.argsort(distances, axis=-1)[..., :2], -1, 0)
    squares = np.sort(distances, axis=-1)[..., :2] ** 2
    to_edge = (squares[..., 1] - squares[..., 0]) / (2 * np.abs(seeds[nearest] - seeds[second]))
    palette = np.array([rgb(name) for name in ("#00c8ff", "#0050ff", "#00e0b0", "#d8f4ff", "#2a1fd0")])
    return picture(mix(rgb("#0b1230"), palette[nearest % 5], ramp(to_edge, 0.006, 0.014))).quantize(64)


def rings() -> Image.Image:
    x, y = grid(384)
    radius, angle = np.hypot(x, y), np.arctan2(y, x)
    bands = radius * (4.5 + 0.3 * np.cos(12 * angle))
    palette = np.array([rgb(name) for name in ("#ffe9a8", "#ff8a00", "#e00020", "#30062a")])
    inner, outer = palette[bands.astype(int) % 4], palette[(bands.astype(int) + 1) % 4]
    return picture(mix(inner, outer, ramp(bands % 1, 0.96, 1))).quantize(64)


def window() -> Image.Image:
    x, y = grid(256)
    edge, middle = np.maximum(abs(x), abs(y)), np.minimum(abs(x), abs(y))
    frame = np.maximum(ramp(edge, 0.885, 0.895), ramp(middle, 0.034, 0.024))
    bevel = np.maximum(ramp(edge, 0.905, 0.925), ramp(middle, 0.02, 0.008))
    glint = ramp(abs(x + y + 0.55), 0.2, 0.17) + ramp(abs(x + y + 0.2), 0.06, 0.03)
    color = mix(np.ones(3), mix(np.full(3, 0.3), np.full(3, 0.48), bevel), frame)
    return picture(color, np.maximum(frame, 0.5 + 0.1 * glint))


def crate() -> Image.Image:
    x, y = grid(256)
    border = np.maximum(abs(x), abs(y))
    upright = (abs(x) > 0.76) & (abs(y) < 0.76)
    grain = np.where(upright, noise(256, 70, 4, 1), noise(256, 4, 70, 2))
    wood = mix(rgb("#c89a64"), rgb("#e2bb88"), grain)
    seams = ramp(abs((y + 0.76) / 0.38 % 1 - 0.5), 0.5, 0.46) * 0.35 + 0.65
    inset = seams * (0.9 - 0.3 * ramp(border, 0.66, 0.76))
    nails = ramp(np.hypot(abs(x) - 0.88, abs(y) - 0.88), 0.018, 0.028) * 0.55 + 0.45
    return picture(wood * (np.where(border < 0.76, inset, 1) * nails)[..., None]).quantize(64)


def floor(tile: str, line: str, background: str) -> Image.Image:
    """Tiles that fade into the background, so that the floor has no edge."""
    x, y = grid(768)
    to_line = np.minimum(abs(x * 12 % 1 - 0.5), abs(y * 12 % 1 - 0.5))
    tiles = mix(rgb(line), rgb(tile), ramp(to_line, 0.005, 0.035))
    return picture(mix(tiles, rgb(background), ramp(np.hypot(x, y), 0.15, 0.95)))


def pool() -> Image.Image:
    radius = np.hypot(*grid(256))
    ripples = np.sin(46 * radius + 7 * noise(256, 8, 8, 12)) ** 4 * noise(256, 14, 14, 13)
    water = mix(rgb("#2a7cb4"), rgb("#0d2f52"), ramp(radius, 0, 1.1))
    return picture(mix(water, rgb("#7cc4f0"), 0.3 * ripples)).quantize(64)


def shadow() -> Image.Image:
    x, y = grid(64)
    return picture(np.zeros(3), ramp((x**4 + y**4) ** 0.25, 1, 0.35))


def glow() -> Image.Image:
    return picture(np.ones(3), ramp(np.hypot(*grid(64)), 1, 0) ** 2)


def smoke() -> Image.Image:
    billows = 0.65 * noise(64, 5, 5, 3) + 0.35 * noise(64, 12, 12, 4)
    return picture(np.ones(3), ramp(np.hypot(*grid(64)), 1, 0.1) * (0.25 + 0.9 * billows))


def pane() -> Image.Image:
    """Glass whose edges show more than its middle."""
    x, y = grid(256)
    edge = np.maximum(abs(x), abs(y))
    glint = ramp(abs(x + y + 0.9), 0.16, 0.14) + ramp(abs(x + y + 0.62), 0.05, 0.03)
    rim = ramp(edge, 0.978, 0.988)
    sheen = 0.8 + 0.07 * glint - 0.1 * y + 0.1 * ramp(edge, 0.8, 1) + 0.3 * rim
    return picture(np.dstack([sheen] * 3), 0.55 + 0.45 * rim)


def flower() -> Image.Image:
    side = 320 * OVERSAMPLE
    image = Image.new("RGBA", (side, side))
    draw, centre = ImageDraw.Draw(image), side / 2
    layers = ((0.49, 0, "#0f8b8d", "#6fe0d0"), (0.37, 0.5, "#f25c54", "#ffb199"), (0.24, 0, "#ffb627", "#ffe8a3"))
    for reach, offset, outer, inner in layers:
        for petal in range(8):
            turn = np.exp(1j * (petal + offset) * math.tau / 8) * reach * side
            for color, start, length, width in ((outer, 0.1, 0.9, 0.17), (inner, 0.5, 0.38, 0.06)):
                along = (1 - np.cos(np.linspace(0, math.tau, 60))) / 2
                across = np.sin(math.pi * along**1.5) * np.where(np.arange(60) < 30, width, -width)
                outline = (start + length * along + 1j * across) * turn
                draw.polygon([(centre + point.real, centre + point.imag) for point in outline], fill=color)
    disc(draw, centre, centre, side * 0.07, "#5c2a4d")
    return image.reduce(OVERSAMPLE)


def captions() -> Image.Image:
    """Four captions, one under another."""
    texts = (
        "alpha test\ndiscards below 0.1",
        "one, constant-color\nadd",
        "one, constant-color\nsubtract",
        "constant-alpha,\none-minus-constant-alpha",
    )
    alpha = Image.new("L", (384, 384))
    font = ImageFont.load_default(27)
    for row, text in enumerate(texts):
        ImageDraw.Draw(alpha).multiline_text((192, 96 * row + 48), text, 255, font, "mm", spacing=8, align="center")
    return Image.merge("LA", (Image.new("L", alpha.size, 255), alpha))


def shade(dark: str, light: str, share: float) -> tuple[int, ...]:
    return tuple(round(255 * channel) for channel in mix(rgb(dark), rgb(light), np.array(np.clip(share, 0, 1))))


# The plants are drawn without smoothing, so that every texel is either plant or exactly black.
def pine() -> Image.Image:
    image, random = Image.new("RGB", (128, 256)), np.random.default_rng(5)
    draw = ImageDraw.Draw(image)
    draw.polygon([(64, 40), (59, 255), (69, 255)], fill="#5a3d2b")
    for top in range(180, 0, -11):
        reach, drop = 5 + top * 0.315, 24 + top * 0.11
        for across, along in random.uniform((-1, 0.25), (1, 1), (40 + 3 * top, 2)):
            x, y = 64 + across * along * reach, top + along * drop * (1.1 - 0.2 * across**2)
            color = shade("#123d2b", "#62a85a", along**2 * (0.55 - 0.35 * across) + random.uniform(0, 0.15))
            draw.line([(64 + (x - 64) * 0.7, y - 7), (x, y)], fill=color, width=2)
    return image


def broadleaf(dark: str, light: str, seed: int) -> Image.Image:
    image, random = Image.new("RGB", (192, 192)), np.random.default_rng(seed)
    draw = ImageDraw.Draw(image)
    draw.polygon([(93, 100), (91, 180), (87, 191), (105, 191), (101, 180), (99, 100)], fill="#654532")
    clumps = [0.27 * math.sqrt(k) * np.exp(2.4j * (k + seed)) for k in range(14, -1, -1)]
    for clump in clumps:
        draw.line([(96, 150), (96 + 58 * clump.real, 76 + 44 * clump.imag)], fill="#654532", width=3)
    for clump in clumps:
        for leaf in np.sqrt(random.random(150)) * np.exp(1j * math.tau * random.random(150)):
            lit = 0.5 - 0.3 * leaf.imag - 0.15 * leaf.real - 0.2 * clump.imag + random.uniform(-0.1, 0.1)
            x, y = 96 + 62 * clump.real + 24 * leaf.real, 76 + 48 * clump.imag + 20 * leaf.imag
            disc(draw, x, y, random.uniform(1.2, 2.6), shade(dark, light, lit))
    return image


def flowers() -> Image.Image:
    image, random = Image.new("RGB", (64, 64)), np.random.default_rng(8)
    draw = ImageDraw.Draw(image)
    for blade, (lean, height) in enumerate(random.uniform((-1, 22), (1, 56), (26, 2))):
        stem = [(32 + lean * (8 + 18 * t * t), 63 - height * t) for t in np.linspace(0, 1, 8)]
        draw.line(stem, fill=shade("#2f6b2f", "#9ccc5a", random.random()), width=2)
        if blade > 19:
            disc(draw, *stem[-1], 4, ("#ffffff", "#ff7b9c")[blade % 2])
            disc(draw, *stem[-1], 1, "#ffc93c")
    return image


def grass() -> Image.Image:
    patches = 0.6 * noise(256, 9, 9, 9) + 0.25 * noise(256, 30, 30, 10) + 0.15 * noise(256, 128, 128, 11)
    return picture(mix(rgb("#5f9c42"), rgb("#a5cc62"), patches)).quantize(32)


def soil() -> Image.Image:
    """Turf over layers of earth, which repeat across."""
    x, y = grid(128)
    wobble = y + 0.05 * np.sin(math.tau * x) + 0.03 * np.sin(3 * math.pi * x + 1)
    earth = mix(rgb("#8a6142"), rgb("#4d3426"), (y + 1) / 2 + 0.12 * np.sin(11 * wobble))
    return picture(mix(rgb("#4c8436"), earth, ramp(wobble + 0.04 * np.sin(9 * math.pi * x), -0.66, -0.62))).quantize(64)


def letter() -> str:
    """A solid capital A, 1 high, as an OBJ file of three prisms that meet without overlapping."""
    leg: list[Point] = [(0.25, -0.5), (0.48, -0.5), (0.12, 0.5), (0, 0.5), (0, 0.25), (0.11, -0.08), (0.17, -0.26)]
    bar: list[Point] = [(-0.17, -0.26), (0.17, -0.26), (0.11, -0.08), (-0.11, -0.08)]
    lines, first = [], 1
    for outline in (leg, [(-x, y) for x, y in reversed(leg)], bar):
        count = len(outline)
        lines += [f"v {x} {y} {z}" for z in (0.1, -0.1) for x, y in outline]
        faces = [list(range(count)), list(range(2 * count - 1, count - 1, -1))]
        faces += [[k, k + count, (k + 1) % count + count, (k + 1) % count] for k in range(count)]
        lines += ["f " + " ".join(str(first + corner) for corner in face) for face in faces]
        first += 2 * count
    return "\n".join(["s off", *lines, ""])


def main() -> None:
    pictures = {
        "stained-glass.png": stained_glass(),
        "rings.png": rings(),
        "window.png": window(),
        "crate.png": crate(),
        "floor.png": floor("#f6f4ef", "#c9ccd2", "#dfe4ec"),
        "night-floor.png": floor("#27304a", "#151b2e", "#0a0e1c"),
        "pool.png": pool(),
        "shadow.png": shadow(),
        "glow.png": glow(),
        "smoke.png": smoke(),
        "pane.png": pane(),
        "flower.png": flower(),
        "captions.png": captions(),
        "pine.bmp": pine(),
        "oak.bmp": broadleaf("#1f5a2c", "#a9d65c", 6),
        "maple.bmp": broadleaf("#a8321e", "#ffc247", 7),
        "flowers.bmp": flowers(),
        "grass.png": grass(),
        "soil.png": soil(),
    }
    for name, image in pictures.items():
        image.save(FOLDER / name, optimize=True)
    (FOLDER / "letter.obj").write_text(letter())


if __name__ == "__main__":
    main()
