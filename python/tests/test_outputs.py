import io
import pickle

import numpy as np
import pytest
from PIL import Image
from stage import FACES, FRONT, box, front, square, srgb, with_square

import pellucid


def stack():
    """A half-clear red square in front of a smaller opaque blue one, which hides a green one."""
    scene, red = with_square(color=(1, 0, 0, 0.5))
    green = scene.add_mesh(square(0.3, -2), FACES, color="lime")
    return scene, red, scene.add_mesh(square(0.5, -1), FACES, color="blue"), green


def test_types_shapes_and_blending():
    frame = front(stack()[0], size=(50, 40), outputs=("color", "linear", "depth", "normal", "id"))
    found = [
        (array.dtype, array.shape[2:]) for array in (frame.color, frame.linear, frame.depth, frame.normal, frame.id)
    ]
    assert found == [("u1", (4,)), ("f4", (4,)), ("f4", ()), ("f4", (3,)), ("u4", ())]
    assert frame.color.shape[:2] == (40, 50) and frame.color.flags.writeable and frame.color.flags.c_contiguous
    np.testing.assert_allclose(frame.linear[20, 25], [0.5, 0, 0.5, 1], atol=1e-3)
    np.testing.assert_allclose(frame.color[20, 25], srgb([0.5, 0, 0.5, 1]), atol=0.6)


def test_the_threshold_picks_the_surface_and_edges_are_never_averaged():
    scene, red, blue, _ = stack()
    for threshold, part, depth in [(0.4, red, 5), (0.6, blue, 6)]:
        frame = front(scene, target=(0.013, 0, 0), samples=16, outputs=("depth", "id"), alpha_threshold=threshold)
        assert set(np.unique(frame.id)) == {0, part.id}
        np.testing.assert_allclose(frame.depth, depth * (frame.id > 0), atol=0.01)


def test_layers_hold_every_surface_in_order():
    scene, red, blue, green = stack()
    layers = front(scene, outputs="layers").layers
    middle = layers[20, 20]
    assert layers.id[middle].tolist() == [red.id, blue.id, green.id]
    np.testing.assert_allclose(layers.depth[middle], [5, 6, 7], atol=1e-4)
    np.testing.assert_allclose(layers.color[middle], [[1, 0, 0], [0, 0, 1], [0, 1, 0]], atol=1e-4)
    np.testing.assert_allclose(layers.alpha[middle], [0.5, 1, 1])
    assert len(layers) == layers.counts.sum() == 400 + 100 + 36
    assert box(layers.mask(green)) == (17, 22, 17, 22)
    assert len(front(pellucid.Scene(), outputs="layers").layers.depth) == 0


def test_an_output_that_was_not_asked_for_says_how_to_get_it():
    with pytest.raises(AttributeError, match="outputs="):
        _ = front(pellucid.Scene()).depth


def test_a_backdrop_is_kept_exactly_and_gives_the_size(tmp_path):
    photograph = np.random.default_rng(1).integers(0, 256, (40, 40, 3), np.uint8)
    Image.fromarray(photograph).save(tmp_path / "photograph.png")
    scene, _ = with_square(color=(1, 0, 0, 0.5))
    light = ((photograph[20, 20] / 255 + 0.055) / 1.055) ** 2.4
    for backdrop in photograph, photograph / 255, Image.fromarray(photograph), tmp_path / "photograph.png":
        color = front(scene, size=None, backdrop=backdrop).color[..., :3]
        assert (color[:10] == photograph[:10]).all()
        np.testing.assert_allclose(color[20, 20], srgb((light + (1, 0, 0)) / 2), atol=1)
    Image.new("RGB", (40, 40), "lime").save(tmp_path / "photograph.png")
    assert front(scene, backdrop=tmp_path / "photograph.png").color[0, 0].tolist() == [0, 255, 0, 255]


def test_many_views_equal_single_ones():
    scene, options = pellucid.load("demo:crossing"), {"size": (48, 32), "outputs": ("color", "depth")}
    cameras = [pellucid.Camera.look_at((np.sin(k) * 4, 1, np.cos(k) * 4)) for k in range(5)]
    turn = dict(turntable=True, frames=3, **options)
    many = scene.render_many(cameras, **options) + scene.render_many(**turn)
    single = [scene.render(camera, **options) for camera in cameras] + [scene.render(frame=k, **turn) for k in range(3)]
    assert [frame.color.tobytes() for frame in many] == [frame.color.tobytes() for frame in single]
    assert len({frame.depth.tobytes() for frame in many}) == 8 and scene.render_many([]) == []


def test_frames_show_save_and_pickle(tmp_path):
    frame = front(stack()[0], background="transparent", outputs=("color", "depth"))
    frame.save(tmp_path / "new" / "frame.png")
    frame.save(tmp_path / "frame.npz")
    for file in tmp_path / "new" / "frame.png", io.BytesIO(frame._repr_png_()):
        assert (np.asarray(Image.open(file)) == frame.color).all()
    assert (np.load(tmp_path / "frame.npz")["depth"] == frame.depth).all()
    assert (np.asarray(pickle.loads(pickle.dumps(frame))) == frame.color).all()


def test_files_beside_a_picture_hold_the_same_arrays(tmp_path):
    scene, outputs = stack()[0], ("linear", "depth", "normal", "id", "layers")
    written = scene.save(tmp_path / "x.png", outputs=outputs, **FRONT)
    frame = front(scene, outputs=outputs)
    assert sorted(written) == sorted(tmp_path.iterdir())
    for name in outputs[:4]:
        assert np.array_equal(np.load(tmp_path / f"x.{name}.npy"), getattr(frame, name))
    assert np.array_equal(np.load(tmp_path / "x.offsets.npy"), frame.layers.offsets)
    for name in "depth", "id", "color", "alpha":
        assert np.array_equal(np.load(tmp_path / "x.layers.npy")[name], getattr(frame.layers, name))


def test_an_animation_is_saved_and_an_input_is_spared(tmp_path):
    scene = stack()[0]
    scene.save(tmp_path / "spin.gif", size=(24, 24), turntable=True, frames=5)
    assert Image.open(tmp_path / "spin.gif").n_frames == 5
    with pytest.raises(ValueError, match="one of the inputs"):
        scene.save(tmp_path / "spin.gif", backdrop=tmp_path / "spin.gif")


def test_probe_and_info():
    scene = stack()[0]
    assert scene.info()["triangles"] == 6
    assert scene.probe((20, 20), **FRONT)["color"] == front(scene).color[20, 20].tolist()
