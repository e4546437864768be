"""What a generated scene is made of, and the camera that every scene is seen through."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]
Texels = NDArray[np.uint8]

# Scenes fill about a ball of radius 1. The camera looks at its centre and turns about +Y.
EYE = (0.0, 0.9, 2.7)
FOV, NEAR, FAR = 40.0, 0.5, 8.0
# One white light of strength π shines down -Z, and there is no other.
TO_LIGHT = (0.0, 0.0, 1.0)
ROUGHNESS = 0.5
CUTOFF = 0.5


class Topology(IntEnum):
    """Numbered as in glTF and OpenGL."""

    POINTS = 0
    LINES = 1
    TRIANGLES = 4


@dataclass(frozen=True, eq=False)
class Mesh:
    """A mesh with normals is lit. Colours are linear RGBA, and `indices` has a row for each primitive."""

    positions: Floats
    indices: Integers
    normals: Floats | None = None
    colors: Floats | None = None
    uvs: Floats | None = None
    topology: Topology = Topology.TRIANGLES

    def attributes(self) -> dict[str, Floats]:
        """The arrays that it has, under their glTF names."""
        named = {"POSITION": self.positions, "NORMAL": self.normals, "COLOR_0": self.colors, "TEXCOORD_0": self.uvs}
        return {name: values.astype("f4") for name, values in named.items() if values is not None}


@dataclass(frozen=True, eq=False)
class Part:
    """One draw, of a two-sided mesh."""

    mesh: Mesh
    color: tuple[float, ...] = (1.0, 1.0, 1.0, 1.0)
    mode: Literal["OPAQUE", "MASK", "BLEND"] = "BLEND"
    texture: Texels | None = None


Model = list[Part]


def eye(turn: float) -> Floats:
    """Where the camera is after a share of a turn."""
    return np.array([EYE[2] * np.sin(2 * np.pi * turn), EYE[1], EYE[2] * np.cos(2 * np.pi * turn)])


def unit(vectors: Floats) -> Floats:
    lengths: Floats = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / lengths
