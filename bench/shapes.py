"""Meshes and textures made from formulas."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from .model import Floats, Integers, Mesh, Texels, unit

TAU = 2 * np.pi


def cells(across: int, down: int, copies: int = 1) -> Integers:
    """The triangles of some grids, whose vertices run row by row and grid by grid."""
    vertex = np.arange(copies * (down + 1) * (across + 1)).reshape(copies, down + 1, across + 1)
    a, b, c, d = vertex[:, :-1, :-1], vertex[:, 1:, :-1], vertex[:, 1:, 1:], vertex[:, :-1, 1:]
    return np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


def surface(point: Callable[[Floats, Floats], Floats], across: int, down: int) -> Mesh:
    """A lit surface over the unit square of (u, v)."""
    u, v = (values.reshape(-1, 1) for values in np.meshgrid(np.linspace(0, 1, across + 1), np.linspace(0, 1, down + 1)))
    # Seams repeat exactly the same positions, so that closed surfaces are closed.
    positions, step = point(u, v).round(6) + 0.0, 1e-4
    normals = unit(np.cross(point(u, v + step) - point(u, v - step), point(u + step, v) - point(u - step, v)))
    return Mesh(positions, cells(across, down), normals, uvs=np.hstack([u, v]))


def rotation(random: Generator) -> Floats:
    matrix = np.linalg.qr(random.normal(size=(3, 3))).Q
    return np.asarray(matrix * np.linalg.det(matrix))


def turned(points: Floats, turn: Floats) -> Floats:
    # A matrix product would wake BLAS's threads, which then spin while a frame is timed.
    return np.asarray(np.einsum("ij,jk", points, turn))


def knot(turns: int, size: float, triangles: int, turn: Floats, centre: Floats | float = 0.0) -> Mesh:
    """A thick tube that winds twice around an axis and `turns` times around a ring."""

    def spine(u: Floats) -> Floats:
        radius = 0.55 + 0.22 * np.cos(turns * TAU * u)
        return np.hstack([radius * np.cos(2 * TAU * u), 0.3 * np.sin(turns * TAU * u), radius * np.sin(2 * TAU * u)])

    def point(u: Floats, v: Floats) -> Floats:
        along = unit(spine(u + 1e-3) - spine(u - 1e-3))
        side = unit(np.cross(along, [0.0, 1.0, 0.0]))
        ring = np.cos(TAU * v) * side + np.sin(TAU * v) * np.cross(along, side)
        return turned(spine(u) + 0.17 * ring, turn) * size + centre

    around = max(3, round((triangles / 14) ** 0.5))
    return surface(point, triangles // (2 * around), around)


def sheet(random: Generator, side: int) -> Mesh:
    """A large rippled square near the origin, of `side` by `side` cells."""
    turn, centre, phase = rotation(random), random.uniform(-0.25, 0.25, 3), random.uniform(0, TAU)

    def point(u: Floats, v: Floats) -> Floats:
        return turned(np.hstack([u - 0.5, v - 0.5, 0.04 * np.sin(7 * u + 4 * v + phase)]), turn) * 1.5 + centre

    return surface(point, side, side)


def squares(random: Generator, centres: Floats, half: float, alpha: float) -> Mesh:
    """Unlit squares that face every way, each with its own colour."""
    count = len(centres)
    right = unit(random.normal(size=(count, 1, 3)))
    up = unit(np.cross(right, random.normal(size=(count, 1, 3))))
    uvs = np.array([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]])
    corners = centres[:, None] + half * ((2 * uvs[:, :1] - 1) * right + (2 * uvs[:, 1:] - 1) * up)
    colors = hues(random, count, alpha).repeat(4, axis=0)
    return Mesh(corners.reshape(-1, 3), cells(1, 1, count), colors=colors, uvs=np.tile(uvs, (count, 1)))


def hues(random: Generator, count: int, alpha: float) -> Floats:
    colors = 0.5 + 0.45 * np.cos(TAU * (random.random((count, 1)) + np.array([0, 1 / 3, 2 / 3])))
    return np.hstack([colors, np.full((count, 1), alpha)])


def blossom(side: int, softness: float) -> Texels:
    """Five veined petals, which fade out over `softness` of the radius."""
    x, y = np.meshgrid(*[np.linspace(-1, 1, side)] * 2)
    radius, angle = np.hypot(x, y), np.arctan2(y, x)
    grey = 0.85 + 0.15 * np.cos(25 * angle) * radius
    alpha = (0.85 + 0.13 * np.cos(5 * angle) - radius) / softness
    return np.asarray(255 * np.dstack([grey, grey, grey, alpha]).clip(0, 1), dtype=np.uint8)


def ripples(side: int) -> Texels:
    """An opaque picture that tiles, and serves as a normal map too."""
    x, y = np.meshgrid(*[np.arange(side) * 24 * TAU / side] * 2)
    normals = unit(np.dstack([0.4 * np.sin(x), 0.4 * np.sin(y), np.ones_like(x)]))
    return np.asarray(np.dstack([127.5 + 127.5 * normals, np.full_like(x, 255)]), dtype=np.uint8)
