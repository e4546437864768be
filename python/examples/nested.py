"""A see-inside figure of nested surfaces, and the same cut open."""

import numpy as np
from numpy.typing import NDArray

import pellucid

longitude, latitude = np.meshgrid(np.arange(160) * 2 * np.pi / 160, np.linspace(-np.pi / 2, np.pi / 2, 81))
directions = np.stack(
    [np.cos(latitude) * np.sin(longitude), np.sin(latitude), np.cos(latitude) * np.cos(longitude)], -1
)
directions = directions.round(12)  # so that each pole is exactly one point
grid = np.arange(longitude.size).reshape(longitude.shape)
east = np.roll(grid, -1, axis=1)
quads = np.stack([grid[:-1], east[:-1], east[1:], grid[1:]], axis=-1).reshape(-1, 4)


def blob(radius: float, lumps: int, bumpiness: float) -> NDArray[np.float64]:
    """The vertices of a lumpy ball."""
    bumps = np.sin(lumps * directions[..., 0]) * np.sin(lumps * directions[..., 1]) * np.cos(lumps * directions[..., 2])
    return np.asarray(directions * (radius * (1 + bumpiness * bumps))[..., None]).reshape(-1, 3)


scene = pellucid.Scene()
scene.add_mesh(blob(1.0, 2, 0.12), quads, name="membrane", color="#8ecae6", opacity=0.18, smooth=True)
scene.add_mesh(blob(0.72, 4, 0.15), quads, name="mantle", color="#ffb703", opacity=0.3, smooth=True)
core = blob(0.42, 6, 0.2)
scene.add_mesh(core, quads, name="core", scalars=np.linalg.norm(core, axis=1), cmap="plasma", smooth=True)

frame = scene.render(size=(720, 720), background="white", outputs=("color", "layers"))
frame.save("nested.png")
scene.save("nested-cut.png", size=(720, 720), background="white", section="z=0.1", outline=True)

# A closed surface is entered and left along each pixel, so the layers give its thickness.
layers = frame.layers
depths = layers.depth[layers[360, 360]][layers.id[layers[360, 360]] == scene.part("mantle").id]
print(f"nested.png: {layers.counts.max()} layers at most; the mantle is {np.ptp(depths):.2f} across in the middle")
