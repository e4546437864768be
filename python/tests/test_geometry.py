import numpy as np
import pytest
from stage import BLACK, BLUE, FACES, GREEN, RED, WHITE, box, covered, front, rgb, square, with_square

import pellucid

UVS = [[0, 1], [1, 1], [1, 0], [0, 0]]
CHECKS = np.array([[RED, GREEN], [BLUE, WHITE]], np.uint8)


def corners(scene, **options):
    color = front(scene, **options).color
    return color[[[12], [27]], [12, 27], :3].tolist()


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", ">f4", "i1", "i8", "g"])
def test_any_numeric_type_and_memory_order(dtype):
    def layouts(array):
        array = array.astype(dtype)
        return (
            array,
            np.asfortranarray(array),
            array.repeat(2, axis=1)[:, ::2],
            array[::-1].copy()[::-1],
            array.tolist(),
        )

    for vertices, faces in zip(layouts(square()), layouts(FACES), strict=True):
        scene = pellucid.Scene()
        scene.add_mesh(vertices, faces)
        assert covered(scene) == (10, 29, 10, 29)


def test_arrays_are_copied_and_may_be_empty():
    scene, vertices, color = pellucid.Scene(), square().astype("f4"), [1, 0, 0]
    part = scene.add_mesh(vertices, [[0, 1, 2, 3]], color=color)
    scene.add_mesh([], [])
    scene.add_points(np.empty((0, 3)), scalars=[])
    scene.add_lines([[0, 0, 0]])
    scene.add_billboards([])
    vertices[:], color[:] = 0, [0, 0, 1]
    part.update(unlit=True, smooth=True)
    assert covered(scene) == (10, 29, 10, 29) and rgb(scene) == RED


def test_far_from_the_origin_doubles_keep_their_detail():
    scene, far = pellucid.Scene(), np.array([5e8 + 0.25, 4e8 + 0.25, 0])
    part = scene.add_mesh(square() + far, FACES)
    assert covered(scene, eye=far + (0, 0, 5), target=far) == (10, 29, 10, 29)
    assert np.array_equal(part.vertices, square() + far)


@pytest.mark.parametrize("color", [[0.2, 0.4, 0.6], [51, 102, 153], np.array([51, 102, 153, 255], np.uint8)])
def test_an_unlit_colour_shows_as_typed(color):
    assert rgb(with_square(colors=[color] * 4)[0]) == [51, 102, 153]
    assert rgb(with_square(face_colors=[color] * 2)[0]) == [51, 102, 153]


def test_face_colours_do_not_bleed_and_survive_new_vertices():
    scene, part = with_square(face_colors=[[1, 0, 0], [0, 0, 1]])
    assert (rgb(scene, 21, 21), rgb(scene, 18, 18)) == (RED, BLUE)
    part.vertices = -square()
    assert (rgb(scene, 21, 21), rgb(scene, 18, 18)) == (BLUE, RED)


def test_scalars_pass_through_every_colour_of_the_map():
    scene, part = with_square(scalars=[0, 8, 8, 0], cmap=[RED, GREEN, GREEN, BLUE])
    assert rgb(scene) == GREEN
    part.update(clim=(3, 5))
    assert (rgb(scene, 20, 15), rgb(scene), rgb(scene, 20, 25)) == (RED, GREEN, BLUE)
    # The ends of viridis, as Matplotlib publishes them.
    part.update(face_scalars=[0, 1], cmap="viridis", clim=None)
    assert (rgb(scene, 25, 25), rgb(scene, 15, 15)) == ([68, 1, 84], [253, 231, 37])
    part.update(scalars=[np.nan] * 4)
    assert rgb(scene) == [128] * 3
    part.update(scalars=None)
    assert rgb(scene) == WHITE


def test_a_texture_is_upright_and_takes_a_colour_key():
    scene, part = with_square(uvs=UVS, texture={"image": CHECKS, "mag_filter": "nearest"})
    assert corners(scene) == CHECKS.tolist()
    part.update(texture={"image": CHECKS / 255, "mag_filter": "nearest", "color_key": "lime"})
    assert corners(scene) == [[RED, BLACK], [BLUE, WHITE]]


def test_smooth_normals_follow_the_vertices():
    roof = np.array([[-1, -1, 0], [0, -1, 1], [1, -1, 0], [-1, 1, 0], [0, 1, 1], [1, 1, 0]])
    scene = pellucid.Scene()
    part = scene.add_mesh(roof, [[0, 1, 4, 3], [1, 2, 5, 4]])
    np.testing.assert_allclose(front(scene, outputs="normal").normal[20, 20], [0.707, 0, 0.707], atol=1e-3)
    part.update(smooth=True)
    assert front(scene, outputs="normal").normal[20, 20, 2] > 0.99
    part.update(normals=[[0, 3, 4]] * 6)
    np.testing.assert_allclose(front(scene, outputs="normal").normal[20, 20], [0, 0.6, 0.8], atol=1e-3)
    part.vertices = roof * (1, 1, 0)
    np.testing.assert_allclose(front(scene, outputs="normal").normal[20, 25], [0, 0, 1], atol=1e-3)


def test_lines_and_points():
    scene = pellucid.Scene()
    scene.add_lines([[-1, 0, 0], [1, 0, 0], [1, 1, 0]], segment_colors=[RED, BLUE], width=2)
    dot = scene.add_points([[-1, 1, 0]], colors=[GREEN], width=4)
    assert [rgb(scene, *pixel) for pixel in [(20, 20), (15, 30), (10, 10), (15, 20)]] == [RED, BLUE, GREEN, BLACK]
    assert box(front(scene, outputs="id").id == dot.id) == (8, 11, 8, 11)


def test_points_without_a_colour_show_on_the_default_background():
    scene = pellucid.Scene()
    dot = scene.add_points([[0, 0, 0]], width=4)
    assert min(rgb(scene, 0, 0, background=None)) - max(rgb(scene, background=None)) > 64
    dot.update(colors=[GREEN])
    assert rgb(scene) == GREEN


def test_billboards_face_the_camera():
    scene = pellucid.Scene()
    part = scene.add_billboards([[0, 0, 0]], 2, texture={"image": CHECKS, "mag_filter": "nearest"})
    assert corners(scene) == corners(scene, eye=(3, 2, -1)) == CHECKS.tolist()
    # From 60 degrees above, one that stays upright is half as tall.
    part.update(axis=(0, 1, 0), size=[[1, 2]], texture=None, colors=[GREEN])
    assert covered(scene, eye=(2.5, 2.5 * 3**0.5, 0)) == (15, 24, 15, 24) and rgb(scene) == GREEN
