"""Small files under the names by which the manual speaks of its reader's own."""

import base64
import json
import shutil

import numpy as np
import trimesh
from manual import ROOT
from PIL import Image

#: Each model's parts, as the examples name them.
MODELS = {
    "model.glb": ["shell", "core"],
    "a.glb": ["a"],
    "b.obj": ["b"],
    "part.stl": ["part"],
    "skin.glb": ["skin"],
    "liver.glb": ["liver"],
    "heart.glb": ["wall", "aorta", "mitral valve"],
    "gearbox.glb": ["case", "main gear", "idler gear", "screw", "washer"],
    "fox.glb": ["fox"],
    "shoe.glb": ["shoe"],
    "models/table.ply": ["table"],
    "models/chairs/oak.glb": ["oak"],
}


def add_clips_and_variant(gltf):
    keys = np.array([0, 0.2, 0, 0, 0, 0.1, 0, 0], "<f4").tobytes()
    uri = "data:application/octet-stream;base64," + base64.b64encode(keys).decode()
    view, times = len(gltf["bufferViews"]), len(gltf["accessors"])
    gltf["buffers"].append({"byteLength": len(keys), "uri": uri})
    gltf["bufferViews"].append({"buffer": 1, "byteLength": len(keys)})
    floats = {"bufferView": view, "componentType": 5126, "count": 2}
    gltf["accessors"] += [{**floats, "type": "SCALAR"}, {**floats, "type": "VEC3", "byteOffset": 8}]
    channel = {"sampler": 0, "target": {"node": 0, "path": "translation"}}
    clip = {"samplers": [{"input": times, "output": times + 1}], "channels": [channel]}
    gltf["animations"] = [{"name": name, **clip} for name in ("Walk", "Run")]
    gltf["extensions"] = {"KHR_materials_variants": {"variants": [{"name": "midnight"}]}}


def extended(glb):
    end = 20 + int.from_bytes(glb[12:16], "little")
    gltf = json.loads(glb[20:end])
    add_clips_and_variant(gltf)
    text = json.dumps(gltf).encode()
    text += b" " * (-len(text) % 4)
    chunks = len(text).to_bytes(4, "little") + b"JSON" + text + glb[end:]
    return glb[:8] + (12 + len(chunks)).to_bytes(4, "little") + chunks


def write(folder):
    for name, parts in MODELS.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        trimesh.Scene({part: trimesh.creation.box([1 / k] * 3) for k, part in enumerate(parts, 1)}).export(path)
        if name in ("fox.glb", "shoe.glb"):
            path.write_bytes(extended(path.read_bytes()))
    Image.new("RGB", (4, 4), "green").save(folder / "cactus.bmp")
    (folder / "scene.toml").write_text("[[object]]\nshape = 'cube'\n")
    shutil.copytree(ROOT / "docs/gallery", folder / "docs/gallery")
