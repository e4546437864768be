import numpy as np
import pytest
import trimesh
from PIL import Image
from stage import BLUE, FACES, GREEN, RED, covered, rgb, square

import pellucid

TOP_RED = np.array([[RED] * 4] * 4 + [[BLUE] * 4] * 4, np.uint8)
UVS = [[0, 0], [1, 0], [1, 1], [0, 1]]


def scene_of(mesh, **keys):
    scene = pellucid.Scene()
    scene.add_mesh(mesh, **keys)
    return scene


def test_trimesh_colours_and_textures():
    assert rgb(scene_of(trimesh.Trimesh(square(), FACES, vertex_colors=[GREEN] * 4))) == GREEN
    by_face = trimesh.Trimesh(square(), FACES, face_colors=[RED, BLUE])
    assert (rgb(scene_of(by_face), 25, 25), rgb(scene_of(by_face), 15, 15)) == (RED, BLUE)
    assert rgb(scene_of(by_face, color="lime")) == GREEN
    textured = trimesh.Trimesh(
        square(), FACES, visual=trimesh.visual.TextureVisuals(UVS, image=Image.fromarray(TOP_RED))
    )
    assert (rgb(scene_of(textured), 15, 20), rgb(scene_of(textured), 25, 20)) == (RED, BLUE)
    # A linear factor of 0.2 is 124 in sRGB.
    textured.visual.material = trimesh.visual.material.PBRMaterial(baseColorFactor=[51, 0, 255, 255])
    assert rgb(scene_of(textured)) == [124, 0, 255]


def test_trimesh_scenes_and_clouds():
    group = trimesh.Scene()
    for x in -1, 1:
        group.add_geometry(
            trimesh.Trimesh(square(), FACES), transform=trimesh.transformations.translation_matrix((x, 0, 0))
        )
    assert covered(scene_of(group, scale=0.5)) == (15, 24, 10, 29)
    assert rgb(scene_of(trimesh.PointCloud([[0, 0, 0]], colors=[GREEN]), width=4)) == GREEN


def test_pyvista_meshes():
    pyvista = pytest.importorskip("pyvista", reason="PyVista is a large install, which only this test needs")
    plane = pyvista.Plane(i_size=2, j_size=2, i_resolution=2, j_resolution=1)
    assert covered(scene_of(plane)) == (10, 29, 10, 29)
    assert (rgb(scene_of(plane, texture=TOP_RED), 15, 20), rgb(scene_of(plane, texture=TOP_RED), 25, 20)) == (RED, BLUE)

    grid = pyvista.ImageData(dimensions=(3, 2, 2), spacing=(1, 2, 1), origin=(-1, -1, 0))
    for mesh in plane, grid:
        mesh.cell_data["side"] = [3.0, 7.0]
        for scene in scene_of(mesh, cmap=[RED, BLUE]), scene_of(mesh, scalars="side", cmap=[RED, BLUE]):
            assert (rgb(scene, 20, 15), rgb(scene, 20, 25)) == (RED, BLUE)
    with pytest.raises(ValueError, match="scalars"):
        scene_of(plane, scalars="absent")

    mixed = pyvista.PolyData(square(), faces=[3, 0, 1, 2], lines=[3, 2, 3, 0])
    mixed.cell_data["paint"] = np.array([GREEN, RED], np.uint8)
    scene = scene_of(mixed, width=4)
    assert [rgb(scene, *pixel) for pixel in [(25, 25), (10, 20), (20, 10)]] == [RED, GREEN, GREEN]
    for cloud in pyvista.PolyData([[0.0, 0, 0]]), pyvista.PointSet([[0.0, 0, 0]]):
        assert rgb(scene_of(cloud, color="lime", width=4, smooth=True)) == GREEN
