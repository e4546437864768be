import pickle

import numpy as np
import pytest
from stage import FACES, box, square, with_square

import pellucid
from pellucid import Camera

K = np.array([[500, 0, 319.5], [0, 500, 239.5], [0, 0, 1]])


def test_opencv_square_covers_the_pixels_that_arithmetic_gives():
    scene = pellucid.Scene()
    part = scene.add_mesh(square(0.201, 2), FACES, color=(1, 0, 0, 0.5), unlit=True)
    camera = Camera.opencv(K, np.eye(3), np.zeros(3))
    frame = scene.render(size=(640, 480), camera=camera, samples=1, outputs=("color", "depth", "normal", "id"))
    assert part.id > 0 and box(frame.id == part.id) == (190, 289, 270, 369)
    assert box((frame.color != frame.color[0, 0]).any(axis=2)) == (190, 289, 270, 369)
    np.testing.assert_allclose(frame.depth, 2.0 * (frame.id > 0), atol=1e-5)
    np.testing.assert_allclose(frame.normal[240, 320], [0, 0, -1], atol=1e-6)


def test_opencv_depth_unprojects_onto_a_tilted_plane_with_skew_and_an_offset_centre():
    intrinsics = np.array([[61.0, 3.0, 27.3], [0, 55.0, 26.9], [0, 0, 1]])
    c, s = np.cos(0.5), np.sin(0.5)
    rotation, t = np.array([[c, 0, s], [s * s, c, -s * c], [-s * c, s, c * c]]), np.array([[0.1], [-0.2], [4]])
    frame = with_square()[0].render(Camera.opencv(intrinsics, rotation, t), size=(64, 48), outputs="depth")

    rays = np.dstack([*np.meshgrid(np.arange(64), np.arange(48)), np.ones((48, 64))]) @ np.linalg.inv(intrinsics).T
    depth = (t.T @ rotation)[0, 2] / (rays @ rotation)[..., 2]
    margin = 1 - np.abs((rays * depth[..., None] - t.T) @ rotation)[..., :2].max(axis=2)
    # Only pixels within a twentieth of a pixel of the edge are left undecided.
    assert (frame.depth[margin > 0.004] > 0).all() and not frame.depth[margin < -0.004].any()
    np.testing.assert_allclose(frame.depth[margin > 0.004], depth[margin > 0.004], rtol=5e-4)
    for found, given in zip(frame.camera[:3], (intrinsics, rotation, t.ravel()), strict=True):
        np.testing.assert_allclose(found, given, atol=1e-12)


def test_the_four_kinds_agree_and_pickle():
    view = np.eye(4)
    view[2, 3] = -2
    frustum = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -11 / 9, -20 / 9], [0, 0, -1, 0]]
    for camera in [
        Camera.look_at((0, 0, 2), fov=90),
        Camera.orthographic((0, 0, 2), height=4),
        Camera.opengl(view, frustum),
        Camera.opencv([[20, 0, 19.5], [0, 20, 19.5], [0, 0, 1]], np.diag([1, -1, -1]), (0, 0, 2)),
    ]:
        scene, _ = with_square(position=(0, 0.5, 0))
        depth = scene.render(pickle.loads(pickle.dumps(camera)), size=(40, 40), outputs="depth").depth
        assert box(np.isclose(depth, 2)) == (5, 24, 10, 29), camera


def test_a_fitted_camera_can_be_used_again():
    scene, _ = with_square()
    first = scene.render(size=(40, 30), outputs="depth")
    again = scene.render(Camera.opencv(*first.camera[:3]), size=(40, 30), outputs="depth")
    assert first.depth.any()
    np.testing.assert_allclose(again.depth, first.depth, rtol=1e-5)


def test_matrices_are_not_silently_preferred_to_an_eye():
    with pytest.raises(ValueError, match="eye: cannot be given together"):
        pellucid.Scene().render(Camera.opencv(K), eye=(1, 2, 3))
