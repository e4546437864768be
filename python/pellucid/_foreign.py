"""trimesh's and PyVista's meshes as keywords, without importing either."""

from __future__ import annotations

import inspect
from typing import Any

import numpy as np

#: The kind of part, and its keywords.
Piece = tuple[str, dict[str, Any]]

_PAINTS = {"color", "colors", "face_colors", "scalars", "face_scalars", "texture"}


def pieces(mesh: Any, given: dict[str, Any]) -> list[Piece]:
    """What a mesh holds. Its own colours are left out if the caller has `given` others."""
    painted = any(given.get(key) is not None for key in _PAINTS)
    if hasattr(mesh, "extract_surface"):
        return _of_pyvista(mesh, given, painted)
    if hasattr(mesh, "graph") and hasattr(mesh, "geometry"):
        placed = ((name, *mesh.graph[name]) for name in mesh.graph.nodes_geometry)
        return [
            (kind, {**keys, "name": str(name), "transform": transform})
            for name, transform, geometry in placed
            for kind, keys in pieces(mesh.geometry[geometry], given)
        ]
    if hasattr(mesh, "vertices") and hasattr(mesh, "visual"):
        return [_of_trimesh(mesh, painted)]
    raise TypeError("faces: missing, and vertices is not a trimesh or PyVista mesh; see add_points and add_model")


def _of_trimesh(mesh: Any, painted: bool) -> Piece:
    visual, kind = mesh.visual, "mesh" if hasattr(mesh, "faces") else "points"
    keys = {"vertices": mesh.vertices, "faces": mesh.faces} if kind == "mesh" else {"vertices": mesh.vertices}
    if getattr(visual, "uv", None) is not None:
        # trimesh counts from the bottom of the picture.
        keys["uvs"] = np.asarray(visual.uv) * (1, -1) + (0, 1)
    if painted:
        return kind, keys
    if visual.kind == "vertex" and len(visual.vertex_colors):
        keys["colors"] = visual.vertex_colors
    elif visual.kind == "face":
        keys["face_colors"] = visual.face_colors
    elif visual.kind == "texture":
        material = visual.material
        picture = getattr(material, "baseColorTexture", None) or getattr(material, "image", None)
        if "uvs" in keys and picture is not None:
            keys["texture"] = picture
        if getattr(material, "baseColorFactor", None) is not None:
            # glTF's factors are linear.
            *light, alpha = np.asarray(material.baseColorFactor) / 255
            keys["color"] = [*(min(12.92 * c, max(1.055 * c ** (1 / 2.4) - 0.055, 0.04045)) for c in light), alpha]
        elif "texture" not in keys and hasattr(material, "diffuse"):
            keys["color"] = np.asarray(material.diffuse) / 255
    return kind, keys


def _of_pyvista(mesh: Any, given: dict[str, Any], painted: bool) -> list[Piece]:
    name = given["scalars"] if isinstance(given.get("scalars"), str) else None
    if hasattr(mesh, "cast_to_polydata"):
        mesh = mesh.cast_to_polydata()
    if not hasattr(mesh, "is_all_triangles"):
        name = name or (None if painted else getattr(mesh, "active_scalars_name", None))
        # Newer versions warn unless the algorithm is named, and older ones lack the keyword.
        named = "algorithm" in inspect.signature(mesh.extract_surface).parameters
        mesh = mesh.extract_surface(algorithm="dataset_surface") if named else mesh.extract_surface()
    elif not painted:
        name = mesh.active_scalars_name
    if mesh.n_points and not mesh.is_all_triangles and mesh.n_cells > mesh.n_verts + mesh.n_lines:
        mesh = mesh.triangulate(pass_verts=True, pass_lines=True)
    if name is not None and name not in mesh.array_names:
        raise ValueError(f"scalars: the mesh has no array {name!r}, only {mesh.array_names}")

    # VTK lists the cells of points first, then those of lines, then the faces.
    found: list[tuple[str, dict[str, Any], Any]] = []
    first_face = mesh.n_verts + mesh.n_lines
    if mesh.n_cells > first_face:
        keys = {"faces": mesh.faces.reshape(-1, 4)[:, 1:]}
        if mesh.active_texture_coordinates is not None:
            keys["uvs"] = np.asarray(mesh.active_texture_coordinates)[:, :2] * (1, -1) + (0, 1)
        if given.get("smooth"):
            keys["normals"] = mesh.point_data.active_normals
        found.append(("mesh", keys, slice(first_face, None)))
    if mesh.n_lines:
        segments, cells = _segments(mesh.lines)
        found.append(("lines", {"segments": segments}, cells + mesh.n_verts))
    if not found:
        found.append(("points", {}, slice(None)))
    return [(kind, {"vertices": mesh.points, **keys, **_paint(mesh, name, kind, cells)}) for kind, keys, cells in found]


def _paint(mesh: Any, name: str | None, kind: str, cells: Any) -> dict[str, Any]:
    """Rows of 3 or 4 bytes are colours, other rows stand for their length, and single values are scalars."""
    if name is None:
        return {}
    by_cell = name not in mesh.point_data
    values = np.asarray(mesh.cell_data[name])[cells] if by_cell else np.asarray(mesh.point_data[name])
    prefix = {"mesh": "face_", "lines": "segment_"}.get(kind, "") if by_cell else ""
    if values.ndim == 2 and values.dtype == np.uint8 and values.shape[1] in (3, 4):
        return {prefix + "colors": values}
    return {prefix + "scalars": np.linalg.norm(values, axis=1) if values.ndim == 2 else values}


def _segments(lines: Any) -> tuple[Any, Any]:
    """The pairs of points in polylines, each listed after its length, and the polyline that each pair is in."""
    heads, place, values = [], 0, lines.tolist()
    while place < len(values):
        heads.append(place)
        place += values[place] + 1
    is_point = np.ones(len(lines), bool)
    is_point[heads] = False
    starts = np.flatnonzero(is_point[:-1] & is_point[1:])
    return np.stack([lines[starts], lines[starts + 1]], axis=1), np.searchsorted(heads, starts) - 1
