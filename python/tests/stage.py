"""Scenes whose pictures follow from arithmetic."""

import numpy as np

import pellucid

FACES = np.array([[0, 1, 2], [0, 2, 3]])
#: Ten pixels to a unit, with the origin at the corner of pixel (20, 20), 5 from the eye.
FRONT = {"size": (40, 40), "eye": (0, 0, 5), "target": (0, 0, 0), "height": 4, "background": "black", "unlit": True}
SQUARE_OBJ = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"
RED, GREEN, BLUE, BLACK, WHITE = [255, 0, 0], [0, 255, 0], [0, 0, 255], [0, 0, 0], [255, 255, 255]


def square(half=1.0, z=0.0):
    """Counter-clockwise from the bottom left."""
    return np.array([[-half, -half, z], [half, -half, z], [half, half, z], [-half, half, z]])


def with_square(**keys):
    scene = pellucid.Scene()
    return scene, scene.add_mesh(square(), FACES, **keys)


def front(scene, **options):
    return scene.render(**{**FRONT, **options})


def rgb(scene, row=20, column=20, **options):
    return front(scene, **options).color[row, column, :3].tolist()


def box(mask):
    """The first and last row and column of a mask, which must fill the box between them."""
    rows, columns = np.nonzero(mask)
    assert mask[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1].all()
    return rows.min(), rows.max(), columns.min(), columns.max()


def covered(scene, **options):
    return box(front(scene, outputs="id", **options).id > 0)


def srgb(light):
    light = np.asarray(light, float)
    return 255 * np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
