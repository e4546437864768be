"""A multi-view data set with colour, depth, cameras, and visible and amodal masks.

python dataset.py [MODEL...]
"""

import sys
from pathlib import Path

import numpy as np

import pellucid

scene = pellucid.Scene()
objects = [scene.add_model(path) for path in sys.argv[1:]] or [
    scene.add_shape(
        "torus", name="ring", color="gold", position=(-0.8, 0, 0), rotation={"axis": (1, 0, 0), "degrees": 60}
    ),
    scene.add_shape("cube", name="box", color="tomato", scale=0.7),
    scene.add_shape("sphere", name="bubble", color="skyblue", opacity=0.4, position=(0.7, 0.1, 0.4)),
]

low, high = np.array(scene.info()["bounds"])
middle, distance = (low + high) / 2, 1.2 * np.linalg.norm(high - low)
angles = np.arange(12) * 2 * np.pi / 12
cameras = [
    pellucid.Camera.look_at(middle + distance * np.array([np.sin(angle), 0.35, np.cos(angle)]), middle, fov=35)
    for angle in angles
]

# The views are drawn in parallel. With this threshold, depth and ids look through the bubble, as a depth sensor might.
frames = scene.render_many(cameras, size=(320, 240), outputs=("color", "depth", "id", "layers"), alpha_threshold=0.5)

folder = Path("dataset")
for number, frame in enumerate(frames):
    frame.save(folder / f"{number:03}.png")
    np.savez_compressed(
        folder / f"{number:03}.npz",
        depth=frame.depth,
        visible=np.stack([np.isin(frame.id, part.ids) for part in objects]),
        amodal=np.stack([frame.layers.mask(part) for part in objects]),
        K=frame.camera.K,
        R=frame.camera.R,
        t=frame.camera.t,
    )
print(f"{folder}: {len(frames)} views of", ", ".join(part.name for part in objects))
