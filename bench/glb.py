"""Writes a model as GLB."""

import io
import json
import struct
from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .model import CUTOFF, ROUGHNESS, Model, Part, Texels

COMPONENTS = {"float32": 5126, "uint32": 5125, "uint8": 5121}


def kind(texels: Texels) -> str:
    return "png" if texels.shape[2] == 4 else "jpeg"


def picture(texels: Texels) -> bytes:
    file = io.BytesIO()
    Image.fromarray(texels).save(file, kind(texels), quality=90, compress_level=1)
    return file.getvalue()


class Document:
    def __init__(self) -> None:
        self.lists: dict[str, list[object]] = defaultdict(list)
        self.binary = bytearray()
        self.textures: dict[int, int] = {}

    def add(self, list_name: str, **fields: object) -> int:
        self.lists[list_name].append(fields)
        return len(self.lists[list_name]) - 1

    def view(self, data: bytes) -> int:
        offset = len(self.binary)
        self.binary += data + bytes(-len(data) % 4)
        return self.add("bufferViews", buffer=0, byteOffset=offset, byteLength=len(data))

    def accessor(self, rows: NDArray[Any]) -> int:
        return self.add(
            "accessors",
            bufferView=self.view(rows.tobytes()),
            componentType=COMPONENTS[rows.dtype.name],
            count=len(rows),
            type="SCALAR" if rows.shape[1] == 1 else f"VEC{rows.shape[1]}",
            min=rows.min(axis=0).tolist(),
            max=rows.max(axis=0).tolist(),
        )

    def texture(self, texels: Texels) -> int:
        if id(texels) not in self.textures:
            image = self.add("images", bufferView=self.view(picture(texels)), mimeType=f"image/{kind(texels)}")
            self.textures[id(texels)] = self.add("textures", source=image)
        return self.textures[id(texels)]

    def material(self, part: Part) -> int:
        surface: dict[str, object] = {"baseColorFactor": part.color, "metallicFactor": 0, "roughnessFactor": ROUGHNESS}
        if part.texture is not None:
            surface["baseColorTexture"] = {"index": self.texture(part.texture)}
        return self.add(
            "materials",
            pbrMetallicRoughness=surface,
            doubleSided=True,
            alphaMode=part.mode,
            extensions={"KHR_materials_unlit": {}} if part.mesh.normals is None else {},
            **({"alphaCutoff": CUTOFF} if part.mode == "MASK" else {}),
        )

    def skin(self) -> int:
        """Four joints, which keep twisting against each other."""
        joints = [self.add("nodes") for _ in range(4)]
        times = self.accessor(np.array([[0], [1]], "f4"))
        halves = [np.array([0, 0.1 * number]) for number in range(len(joints))]
        turns = [np.stack([0 * half, np.sin(half), 0 * half, np.cos(half)], axis=1, dtype="f4") for half in halves]
        self.add(
            "animations",
            samplers=[{"input": times, "output": self.accessor(turn)} for turn in turns],
            channels=[{"sampler": k, "target": {"node": joint, "path": "rotation"}} for k, joint in enumerate(joints)],
        )
        return self.add("skins", joints=joints)

    def part(self, part: Part, skin: int | None) -> None:
        arrays: dict[str, NDArray[Any]] = dict(part.mesh.attributes())
        if skin is not None:
            weights = np.exp(-4 * (part.mesh.positions[:, 1:2] - np.linspace(-1, 1, 4)) ** 2)
            arrays["WEIGHTS_0"] = (weights / weights.sum(axis=1, keepdims=True)).astype("f4")
            arrays["JOINTS_0"] = np.tile(np.arange(4, dtype="u1"), (len(weights), 1))
        primitive = {
            "attributes": {name: self.accessor(rows) for name, rows in arrays.items()},
            "indices": self.accessor(part.mesh.indices.reshape(-1, 1).astype("u4")),
            "material": self.material(part),
            "mode": part.mesh.topology,
        }
        self.add("nodes", mesh=self.add("meshes", primitives=[primitive]), **({} if skin is None else {"skin": skin}))


def encode(model: Model, skinned: bool = False) -> bytes:
    document = Document()
    skin = document.skin() if skinned else None
    for part in model:
        document.part(part, skin)
    document.add("nodes", extensions={"KHR_lights_punctual": {"light": 0}})
    document.add("scenes", nodes=list(range(len(document.lists["nodes"]))))
    document.add("buffers", byteLength=len(document.binary))
    head = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "extensionsUsed": ["KHR_lights_punctual", "KHR_materials_unlit"],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": np.pi}]}},
    }
    text = json.dumps(head | document.lists).encode()
    chunks = {b"JSON": text + b" " * (-len(text) % 4), b"BIN\0": bytes(document.binary)}
    body = b"".join(struct.pack("<I4s", len(data), tag) + data for tag, data in chunks.items())
    return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body
