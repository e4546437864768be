"""A posed translucent mesh over a photograph, as a pose estimator would show its result.

python overlay.py [PHOTOGRAPH]
"""

import sys

import numpy as np
from PIL import Image, ImageOps

import pellucid

if len(sys.argv) > 1:
    photograph = np.asarray(ImageOps.exif_transpose(Image.open(sys.argv[1])).convert("RGB"))
else:
    photograph = pellucid.load("demo:trees").render(size=(960, 540)).color
height, width = photograph.shape[:2]

# A calibration, and the object's pose before the camera: +Z is forward and +Y is down.
K = np.array([[width, 0, (width - 1) / 2], [0, width, (height - 1) / 2], [0, 0, 1]])
c, s = np.cos(0.6), np.sin(0.6)
pose = np.array([[c, 0, s, 0.3], [s * s, c, -s * c, 0.1], [-s * c, s, c * c, 8.0], [0, 0, 0, 1]])

# A knotted tube stands in for a hand, a body or a CAD model.
u, v = np.meshgrid(np.arange(240) * 2 * np.pi / 240, np.arange(24) * 2 * np.pi / 24, indexing="ij")
reach = 1 + 0.45 * np.cos(3 * u) + 0.22 * np.cos(v)
vertices = np.stack([reach * np.cos(2 * u), reach * np.sin(2 * u), 0.45 * np.sin(3 * u) + 0.22 * np.sin(v)], axis=-1)
grid = np.arange(u.size).reshape(u.shape)
quads = np.stack([np.roll(grid, step, axis=(0, 1)) for step in [(0, 0), (1, 0), (1, 1), (0, 1)]], axis=-1)

scene = pellucid.Scene()
part = scene.add_mesh(vertices.reshape(-1, 3), quads.reshape(-1, 4), color="#ff6a3d", opacity=0.45, smooth=True)
part.transform = pose
scene.add_lines(np.eye(4)[:, :3] * 0.8, [[3, 0], [3, 1], [3, 2]], segment_colors=np.eye(3), width=3, transform=pose)

# The picture takes the backdrop's size, and leaves its pixels alone wherever nothing is drawn.
frame = scene.render(pellucid.Camera.opencv(K), backdrop=photograph, outputs=("color", "id"))
frame.save("overlay.png")
print(f"overlay.png: the mesh covers {np.mean(frame.id == part.id):.1%} of the photograph")
