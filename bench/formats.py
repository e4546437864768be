"""Writes a mesh in each format that pellucid reads, and a panorama."""

from collections.abc import Callable

import numpy as np

from . import glb
from .model import Floats, Integers, Mesh, Part


def lines(pattern: str, rows: Floats | Integers) -> bytes:
    return (pattern * len(rows) % tuple(rows.ravel().tolist())).encode()


def obj(mesh: Mesh) -> bytes:
    return lines("v %.6f %.6f %.6f\n", mesh.positions) + lines("f %d %d %d\n", mesh.indices + 1)


def mapped_obj(mesh: Mesh) -> bytes:
    """Its texture coordinates are numbered unlike its positions, as in most exports, so corners have to be welded."""
    corners = mesh.indices.reshape(-1, 1) + np.array([1, 2, 1])
    return (
        lines("v %.6f %.6f %.6f\n", mesh.positions)
        + lines("vt %.6f %.6f\n", np.vstack([[0, 0], mesh.positions[:, :2]]))
        + lines("vn %.4f 0.0000 1.0000\n", mesh.positions[:, 2])
        + lines("f %d/%d/%d %d/%d/%d %d/%d/%d\n", corners.reshape(-1, 9))
    )


def stl(mesh: Mesh) -> bytes:
    facets = np.zeros(len(mesh.indices), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    facets["corners"] = mesh.positions[mesh.indices]
    return bytes(80) + len(facets).to_bytes(4, "little") + facets.tobytes()


def text_stl(mesh: Mesh) -> bytes:
    facet = "facet normal 0 0 0\nouter loop\n" + 3 * "vertex %e %e %e\n" + "endloop\nendfacet\n"
    return b"solid knot\n" + lines(facet, mesh.positions[mesh.indices]) + b"endsolid knot\n"


def ply_header(mesh: Mesh, encoding: str) -> bytes:
    return (
        f"ply\nformat {encoding} 1.0\nelement vertex {len(mesh.positions)}\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {len(mesh.indices)}\nproperty list uchar int vertex_indices\nend_header\n"
    ).encode()


def ply(mesh: Mesh) -> bytes:
    faces = np.zeros(len(mesh.indices), [("count", "u1"), ("corners", "<i4", 3)])
    faces["count"], faces["corners"] = 3, mesh.indices
    return ply_header(mesh, "binary_little_endian") + mesh.positions.astype("<f4").tobytes() + faces.tobytes()


def text_ply(mesh: Mesh) -> bytes:
    return ply_header(mesh, "ascii") + lines("%.6f %.6f %.6f\n", mesh.positions) + lines("3 %d %d %d\n", mesh.indices)


WRITERS: dict[str, Callable[[Mesh], bytes]] = {
    "glb": lambda mesh: glb.encode([Part(mesh)]),
    "obj": obj,
    "stl": stl,
    "ply": ply,
    "mapped.obj": mapped_obj,
    "text.stl": text_stl,
    "text.ply": text_ply,
}


def sky(width: int = 1024) -> bytes:
    """A Radiance HDR panorama with bright patches."""
    x, y = np.meshgrid(np.linspace(0, 2 * np.pi, width), np.linspace(0, np.pi, width // 2))
    exponent = 128 + 3 * (np.sin(3 * x) * np.sin(2 * y) > 0.9)
    texels = np.dstack([190 + 60 * np.cos(x), 190 + 60 * np.cos(y), 190 + 60 * np.sin(x), exponent])
    return (
        f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {width // 2} +X {width}\n".encode() + texels.astype("u1").tobytes()
    )
