"""A slice of the Calabi-Yau quintic: the surface a^5 + b^5 = 1 for complex a and b, seen in three dimensions."""

import numpy as np

import pellucid

x, y = np.meshgrid(np.linspace(0, np.pi / 2, 41), np.linspace(-1.1, 1.1, 61))
grid = np.arange(x.size).reshape(x.shape)
quads = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=-1).reshape(-1, 4)
colors = [(0.1, 0.8, 1), (0.2, 0.35, 1), (0.75, 0.2, 0.9), (1, 0.3, 0.4), (1, 0.8, 0.25)]

scene = pellucid.Scene()
patches = scene.add_group(opacity=0.4, roughness=0.25, clearcoat=1)
for j, k in np.ndindex(5, 5):
    a = np.exp(2j * np.pi * j / 5) * np.cos(x + 1j * y) ** 0.4
    b = np.exp(2j * np.pi * k / 5) * np.sin(x + 1j * y) ** 0.4
    vertices = np.stack([a.real, b.real, (a.imag + b.imag) / np.sqrt(2)], axis=-1).reshape(-1, 3)
    scene.add_mesh(vertices, quads, scalars=y.ravel(), cmap=colors, smooth=True, parent=patches)

scene.save(
    "quintic.jpg",
    pellucid.Camera.look_at(eye=(2.2, 3.4, 7), target=(0, -0.1, 0), fov=23),
    size=(960, 540),
    samples=16,
    quality=85,
    background="#0a0e1c",
    exposure=1.4,
    outline=True,
    edge_color="#ffffff70",
    line_width=1,
)
