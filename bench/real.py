"""Restates a model file in the terms that every peer can draw, as read by trimesh."""

from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .model import EYE, FAR, FOV, NEAR, Floats, Mesh, Model, Part, Texels
from .shapes import turned

OPACITY = 0.3
# Under the folder of public models. None is animated.
PUBLIC = {
    "heart": "gltf/Anatomy/VH_F_Heart.glb",
    "kidney": "gltf/Anatomy/VH_M_Kidney_L.glb",
    "liver": "gltf/Anatomy/VH_M_Liver.glb",
    "skin": "gltf/Anatomy/VH_M_Skin.glb",
    "wheel": "gltf/RobotWheelAssembly/model_3.glb",
    "climber": "gltf/RobotClimber/model_4.glb",
    "gears": "ply/cycloidal.ply",
    "horse": "ply/horse.ply",
    "bracket": "stl/featuretype.STL",
    "sofa": "gltf/Sofa/sofa_03_1k.gltf",
    "flowers": "gltf/GlassVaseFlowers/glTF-Binary/GlassVaseFlowers.glb",
    "lamp": "gltf/StainedGlassLamp/glTF-JPG-PNG/StainedGlassLamp.gltf",
}


class Restated(NamedTuple):
    """Its triangles, base colours and base colour textures, translucent, and fitted into the ball of radius 1."""

    model: Model
    centre: Floats
    radius: float

    def camera(self) -> list[str]:
        """The flags that show the file itself as the usual camera shows `model`."""
        eye, target = (",".join(map(str, point)) for point in (self.centre + self.radius * np.array(EYE), self.centre))
        depths = [f"--near={NEAR * self.radius}", f"--far={FAR * self.radius}"]
        return [f"--eye={eye}", f"--target={target}", "--up=y", f"--fov={FOV}", *depths]


def part(source: Any, positions: Floats, matrix: Floats, pictures: dict[int, Texels]) -> Part:
    normals = turned(source.vertex_normals, np.linalg.inv(matrix[:3, :3]))
    normals = normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-30)
    faces = source.faces[:, ::-1] if np.linalg.det(matrix) < 0 else source.faces
    color, colors, uvs, texture = np.array([0.8, 0.8, 0.8, 1.0]), None, None, None
    if source.visual.kind == "texture":
        material = source.visual.material
        material = material.to_pbr() if hasattr(material, "to_pbr") else material
        color = np.ones(4) if material.baseColorFactor is None else material.baseColorFactor / 255
        if (picture := material.baseColorTexture) and source.visual.uv is not None:
            if id(picture) not in pictures:
                pictures[id(picture)] = np.asarray(picture.convert("RGBA"))
            uvs, texture = source.visual.uv * [1, -1] + [0, 1], pictures[id(picture)]
    elif source.visual.kind:
        color, colors = np.ones(4), source.visual.vertex_colors / 255
    return Part(Mesh(positions, faces, normals, colors, uvs), tuple(color * [1, 1, 1, OPACITY]), texture=texture)


@lru_cache(maxsize=1)
def restate(path: Path) -> Restated:
    scene = import_module("trimesh").load_scene(path, process=False)
    placed = [(scene.geometry[name], matrix) for matrix, name in map(scene.graph.get, scene.graph.nodes_geometry)]
    placed = [(source, matrix) for source, matrix in placed if len(getattr(source, "faces", ()))]
    points = [turned(source.vertices, matrix[:3, :3].T) + matrix[:3, 3] for source, matrix in placed]
    every = np.vstack(points)
    centre = (every.min(axis=0) + every.max(axis=0)) / 2
    radius, pictures = float(np.linalg.norm(every - centre, axis=1).max()), dict[int, Texels]()
    model = [
        part(source, (positions - centre) / radius, matrix, pictures)
        for (source, matrix), positions in zip(placed, points, strict=True)
    ]
    return Restated(model, centre, radius)
