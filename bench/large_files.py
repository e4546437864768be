"""Writes the large models of f3d_race.py into a folder: one wavy sheet, in each format."""

import json
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Sheet = tuple[NDArray[np.float32], NDArray[np.uint32]]


def sheet(squares: int) -> Sheet:
    """The vertices and triangles of a sheet with this many squares along each side."""
    x, y = (axis.ravel() for axis in np.meshgrid(*[np.linspace(0, 1, squares + 1, dtype=np.float32)] * 2))
    row = squares + 1
    corners = np.arange(row * row, dtype=np.uint32).reshape(row, row)[:-1, :-1].reshape(-1, 1)
    triangles = corners + np.array([0, 1, row + 1, 0, row + 1, row], dtype=np.uint32)
    return np.stack([x, y, np.sin(20 * x * y) / 10], axis=1), triangles.reshape(-1, 3)


def stl(path: Path) -> None:
    vertices, triangles = sheet(2237)
    records = np.zeros(len(triangles), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    records["corners"] = vertices[triangles]
    path.write_bytes(bytes(80) + len(triangles).to_bytes(4, "little") + records.tobytes())


def ply(path: Path) -> None:
    vertices, triangles = sheet(2237)
    records = np.zeros(len(triangles), [("count", "u1"), ("corners", "<u4", 3)])
    records["count"], records["corners"] = 3, triangles
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(vertices)}\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {len(triangles)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    path.write_bytes(header.encode() + vertices.astype("<f4").tobytes() + records.tobytes())


def lines(pattern: str, rows: NDArray[np.generic]) -> str:
    return (pattern * len(rows)) % tuple(rows.ravel().tolist())


def plain_obj(path: Path) -> None:
    vertices, triangles = sheet(1000)
    path.write_text(lines("v %.6f %.6f %.6f\n", vertices) + lines("f %d %d %d\n", triangles + 1))


def mapped_obj(path: Path) -> None:
    """Its texture coordinates are numbered unlike its positions, as in most exports, so corners have to be welded."""
    vertices, triangles = sheet(1000)
    corners = triangles.reshape(-1, 1) + np.array([1, 2, 1])
    path.write_text(
        lines("v %.6f %.6f %.6f\n", vertices)
        + lines("vt %.6f %.6f\n", np.vstack([[0, 0], vertices[:, :2]]))
        + lines("vn %.4f 0.0000 1.0000\n", vertices[:, 2])
        + lines("f %d/%d/%d %d/%d/%d %d/%d/%d\n", corners.reshape(-1, 9))
    )


def textured_gltf(path: Path) -> None:
    """Eight squares, each with a JPEG of 2048 by 2048 texels."""
    count, noise = 8, np.random.default_rng(0)
    for k in range(count):
        texels = noise.integers(0, 256, (128, 128, 3), dtype=np.uint8)
        Image.fromarray(texels).resize((2048, 2048)).save(path.with_name(f"{k}.jpg"), quality=90)
    vertices, triangles = sheet(1)
    arrays = [vertices * np.array([1, 1, 0], np.float32), vertices[:, :2], triangles]
    path.with_suffix(".bin").write_bytes(b"".join(array.tobytes() for array in arrays))
    primitive = {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2}
    document = {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": path.with_suffix(".bin").name, "byteLength": 104}],
        "bufferViews": [{"buffer": 0, "byteOffset": at, "byteLength": n} for at, n in [(0, 48), (48, 32), (80, 24)]],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]},
            {"bufferView": 1, "componentType": 5126, "count": 4, "type": "VEC2"},
            {"bufferView": 2, "componentType": 5125, "count": 6, "type": "SCALAR"},
        ],
        "images": [{"uri": f"{k}.jpg"} for k in range(count)],
        "textures": [{"source": k} for k in range(count)],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": k}}} for k in range(count)],
        "meshes": [{"primitives": [primitive | {"material": k}]} for k in range(count)],
        "nodes": [{"mesh": k, "translation": [k % 4, k // 4, 0]} for k in range(count)],
        "scenes": [{"nodes": list(range(count))}],
        "scene": 0,
    }
    path.write_text(json.dumps(document))


WRITERS: dict[str, Callable[[Path], None]] = {
    "10M.stl": stl,
    "10M.ply": ply,
    "2M.obj": plain_obj,
    "2M-mapped.obj": mapped_obj,
    "textures.gltf": textured_gltf,
}

if __name__ == "__main__":
    target = Path(sys.argv[1])
    WRITERS[target.name](target)
