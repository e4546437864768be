"""A planetary gear in its housing: seen through, and cut open."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

import pellucid

scene = pellucid.Scene()
angle = np.arange(720) * 2 * np.pi / 720
grid = np.arange(4 * 720).reshape(4, 720)
quads = np.stack([np.roll(grid, step, axis=(0, 1)) for step in [(0, 0), (1, 0), (1, 1), (0, 1)]], axis=-1)


def teeth(count: int, phase: float = 0) -> ArrayLike:
    """The radius of a gear at each angle. Every gear has teeth of one size, so that they mesh."""
    return np.asarray(count / 20 + 0.1 * np.clip(2 * np.cos(count * angle + phase), -1, 1))


def ring(name: str, inner: ArrayLike, outer: ArrayLike, low: float, high: float, **keys: Any) -> None:
    """Adds a closed ring about the up axis."""
    corners = [(inner, low), (outer, low), (outer, high), (inner, high)]
    loops = [np.stack([np.sin(angle) * r, np.full(720, y), np.cos(angle) * r], axis=-1) for r, y in corners]
    scene.add_mesh(np.concatenate(loops), quads.reshape(-1, 4)[:, ::-1], name=name, roughness=0.35, **keys)


ring("housing", 3.3, 3.5, -1, 1.2, color="#8fb4d6")
ring("housing", 0.5, 3.3, -1, -0.8, color="#8fb4d6")
ring("housing", 0.5, 3.3, 1, 1.2, color="#8fb4d6")
ring("ring gear", teeth(60, np.pi), 3.28, -0.35, 0.35, color="#4f8fd6")
ring("sun", 0.36, teeth(20), -0.35, 0.35, color="#ff5a3c")
ring("shaft", 0.15, 0.35, -0.5, 2, color="#c9ced6")
ring("carrier", 1.65, 2.35, -0.65, -0.45, color="#59c9a5")
for turn in np.arange(4) * np.pi / 2:
    place = (2 * np.sin(turn), 0, 2 * np.cos(turn))
    ring("planet", 0.26, teeth(20, np.pi), -0.35, 0.35, color="#ffbe3d", position=place)
    ring("pin", 0.1, 0.25, -0.44, 0.6, color="#c9ced6", position=place)

camera = pellucid.Camera.orthographic(eye=(6, 9, 14), target=(0, 0.1, 0), height=6.4)
ink: dict[str, Any] = {"smooth": True, "edges": True, "outline": True, "line_width": 1}
ink |= {"size": (720, 540), "samples": 16, "quality": 85}
scene.save("gears.jpg", camera, part_opacity={"housing": 0.1, "ring gear": 0.35, "planet": 0.7}, **ink)
scene.save("gears-cut.jpg", camera, part_opacity={"housing": 0.2}, section="z=0.8", caps=True, **ink)
