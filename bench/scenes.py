"""The scenes. Each is bound by a different cost, and another seed gives another scene of the same kind."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from .model import Floats, Mesh, Model, Part, Topology, unit
from .shapes import TAU, blossom, cells, hues, knot, rotation, sheet, squares

Maker = Callable[[Generator], Model]


def veils(random: Generator, count: int = 36, alpha: float = 0.25) -> Model:
    """Large plain squares that cut through each other: fill rate and ordering."""
    return [Part(replace(squares(random, random.uniform(-0.3, 0.3, (count, 3)), 0.75, alpha), uvs=None))]


def mist(random: Generator) -> Model:
    """Faint textured sprites along a spiral: texturing and long lists."""
    along = random.random((9000, 1))
    spiral = np.hstack([np.cos(3 * TAU * along) * along, 1.2 * along - 0.6, np.sin(3 * TAU * along) * along])
    centres = spiral + random.normal(0, 0.1, spiral.shape)
    return [Part(squares(random, centres, 0.07, 0.12), texture=blossom(128, 0.6))]


def knots(random: Generator, triangles: int = 1_000_000) -> Model:
    """Four lit tubes that wind through each other: small triangles, as in a scan."""
    meshes = [knot(turns, 1.1, triangles // 4, rotation(random)) for turns in (3, 3, 5, 5)]
    return [Part(mesh, tuple(color)) for mesh, color in zip(meshes, hues(random, 4, 0.3), strict=True)]


def paths(random: Generator, count: int, steps: int) -> Floats:
    """Curls that start near the origin, as (count, steps + 1, 3) points."""
    out, along = unit(random.normal(size=(count, 1, 3))), np.linspace(0.15, 1, steps + 1)[:, None]
    return np.asarray(out * along + 0.35 * along**2 * np.cross(out, [0.3, 1.0, 0.0]) * np.sin(5 * out[..., 1:2]))


def fibres(random: Generator) -> Model:
    """Ribbons about a pixel wide: long thin triangles."""
    count, steps = 15_000, 10
    sides = 0.0012 * unit(random.normal(size=(count, 1, 1, 3))) * np.array([[-1], [1]])
    positions = (paths(random, count, steps)[:, :, None] + sides).reshape(-1, 3)
    colors = hues(random, count, 0.35).repeat(2 * (steps + 1), axis=0)
    return [Part(Mesh(positions, cells(1, steps, count), colors=colors))]


def grove(random: Generator) -> Model:
    """Lit opaque stems, cut-out blossom and a few panes: the mix of an ordinary scene."""
    stems = [Part(knot(3, 0.9, 40_000, rotation(random)), (0.5, 0.35, 0.2, 1.0), "OPAQUE") for _ in range(2)]
    petals = squares(random, unit(random.normal(size=(5000, 3))) * random.uniform(0.7, 1.1, (5000, 1)), 0.03, 1.0)
    return [*stems, Part(petals, mode="MASK", texture=blossom(64, 0.05)), *veils(random, 4)]


def swarm(random: Generator, count: int = 2000) -> Model:
    """Small lit objects, each with its own mesh and material: the cost of a draw, as in an assembly."""
    size, places = 4 / count**0.5, random.uniform(-0.75, 0.75, (count, 3))
    colors = hues(random, count, 0.4)
    return [Part(knot(3, size, 200, rotation(random), at), tuple(c)) for at, c in zip(places, colors, strict=True)]


def solid(random: Generator) -> Model:
    """Opaque knots: no transparency at all."""
    return [replace(part, mode="OPAQUE") for part in knots(random, 300_000)]


RACE: list[Maker] = [veils, mist, knots, fibres, grove, swarm, solid]


def sheets(random: Generator) -> Model:
    """A few lit, crossing sheets of large triangles."""
    return [Part(sheet(random, 8), tuple(color)) for color in hues(random, 12, 0.3)]


def wires(random: Generator, segments: int) -> Model:
    count, steps = segments // 20, 20
    starts = np.arange(count * (steps + 1)).reshape(count, -1)[:, :-1].reshape(-1, 1)
    colors = hues(random, count, 0.35).repeat(steps + 1, axis=0)
    positions = paths(random, count, steps).reshape(-1, 3)
    return [Part(Mesh(positions, starts + np.arange(2), colors=colors, topology=Topology.LINES))]


def dust(random: Generator, count: int) -> Model:
    positions, colors = random.normal(0, 0.4, (count, 3)), hues(random, count, 0.35)
    return [Part(Mesh(positions, np.arange(count)[:, None], colors=colors, topology=Topology.POINTS))]


def speck(_: Generator) -> Model:
    """One tiny triangle, so that a frame is all fixed cost."""
    return [Part(Mesh(0.02 * np.eye(3), np.array([[0, 1, 2]])), (1.0, 0.5, 0.0, 0.5))]
