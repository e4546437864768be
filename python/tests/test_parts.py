import copy
import pickle
import shutil

import numpy as np
import pytest
from PIL import Image
from stage import BLACK, BLUE, FACES, GREEN, RED, SQUARE_OBJ, box, covered, front, rgb, square, srgb, with_square

import pellucid


@pytest.fixture
def model(tmp_path):
    """A green square, from three files."""
    (tmp_path / "model" / "maps").mkdir(parents=True)
    Image.new("RGB", (2, 2), "lime").save(tmp_path / "model" / "maps" / "green.png")
    (tmp_path / "model" / "sign.mtl").write_text("newmtl paint\nKd 1 1 1\nmap_Kd maps\\Green.png\n")
    (tmp_path / "model" / "sign.obj").write_text("mtllib sign.mtl\no board\nusemtl paint\n" + SQUARE_OBJ)
    return tmp_path / "model" / "sign.obj"


def shifted(x):
    return [[1, 0, 0, x], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]


def test_move_recolour_hide_and_reshape():
    scene, part = with_square(color=(1, 0, 0, 0.5), name="pane")
    part.color = (0, 0, 1, 0.5)
    np.testing.assert_allclose(rgb(scene), srgb([0, 0, 0.5]), atol=0.6)
    part.update(position=(0.5, 0, 0), scale=0.5)
    assert covered(scene) == (15, 24, 20, 29)
    part.transform = shifted(-1)
    assert covered(scene) == (10, 29, 0, 19) and part.position is None
    part.position = (1, 0, 0)
    assert covered(scene) == (10, 29, 20, 39) and part.transform.tolist() == shifted(1)
    part.vertices = square(0.5)
    assert covered(scene) == (15, 24, 25, 34)
    part.instances = [shifted(-1), shifted(0)]
    assert covered(scene) == (15, 24, 15, 34)
    part.visible = False
    assert not front(scene, outputs="id").id.any()
    part.visible = True
    assert covered(scene) == (15, 24, 15, 34) and scene.part("pane") == scene.part(part.id) == part


def test_members_move_with_a_group_and_take_the_keys_that_they_leave_out():
    scene = pellucid.Scene()
    group = scene.add_group(color="red")
    scene.add_shape("quad", parent=group, position=(-1, 0, 0))
    scene.add_shape("quad", parent=group, position=(1, 0, 0), color="blue")
    group.update(color="lime", position=(0, 1, 0))
    assert [rgb(scene, 10, 10), rgb(scene, 10, 30), rgb(scene, 20, 10)] == [GREEN, BLUE, BLACK]
    group.visible = False
    assert not front(scene, outputs="id").id.any() and group.ids == [1, 2, 3]


def test_a_loaded_part_changes_too(model):
    scene = pellucid.load(model)
    board = scene.part("board")
    board.update(vertices=board.vertices / 2, opacity=0.5)
    board.opacity = 0.25
    np.testing.assert_allclose(rgb(scene), srgb([0, 0.25, 0]), atol=0.6)
    board.opacity = None
    assert covered(scene) == (15, 24, 15, 24) and rgb(scene) == GREEN

    twice = pellucid.Scene()
    left, right = (twice.add_model(model, position=(x, 0, 0)) for x in (-1, 1))
    ids = front(twice, outputs="id").id
    assert (box(np.isin(ids, left.ids)), box(np.isin(ids, right.ids))) == ((10, 29, 0, 19), (10, 29, 20, 39))


def test_keywords_say_what_a_scene_file_says():
    text = """
        [[object]]
        shape = "cube"
        rotation = { axis = [1, 1, 0], degrees = 30 }
        spin = { degrees = 40 }
        color = "#ff800080"
        blend = { source = "src-alpha", destination = "one", alpha-source = "zero" }
        faces.top.color = "blue"
        [[emitter]]
        seed = 3
        velocity-spread = 1
        [[light]]
        position = [1, 2, 3]
        intensity = 30
    """
    scene = pellucid.Scene()
    scene.add_shape(
        "cube",
        rotation={"axis": np.array([1, 1, 0]), "degrees": np.float32(30)},
        spin={"degrees": 40},
        color="#ff800080",
        blend={"source": "src-alpha", "destination": "one", "alpha_source": "zero"},
        faces={"top": {"color": "blue"}},
    )
    scene.add_emitter(seed=3, velocity_spread=1)
    scene.add_light(position=(1, 2, 3), intensity=30)
    built, parsed = (front(each, unlit=False, time=1).color for each in (scene, pellucid.loads(text)))
    assert np.array_equal(built, parsed) and len(np.unique(built)) > 10


def test_names_in_options_are_left_as_they_are():
    scene, _ = with_square(name="left_lung")
    assert rgb(scene, part_color={"*": "red", "left_lung": (0, 0, 1)}) == BLUE


def test_a_pickle_needs_no_files_and_is_independent(model):
    (model.parent / "set.toml").write_text('render.backdrop = "maps/green.png"\n[[object]]\nmodel = "sign.obj"')
    scene = pellucid.load(model.parent / "set.toml")
    scene.part("board").update(vertices=square(0.4), opacity=0.5, color="black")
    added = scene.add_model(model, scale=0.5, opacity=0.5, color="black")
    added.children[0].transform = shifted(2)
    added.children[0].position = (2, 2, 0)
    scene.add_shape("sphere", parent=added, texture=model.parent / "maps" / "green.png", position=(-2, 0, 0))
    scene.add_mesh(square(0.3, 1), FACES, scalars=range(4), instances=[shifted(-1), shifted(1)])
    scene.add_billboards([[0, -1, 0]], 0.5, color="red")
    cover = scene.add_shape("quad", scale=4, position=(0, 0, 2), color="red")
    cover.visible = False
    expected = front(scene, outputs=("color", "id"))
    shutil.rmtree(model.parent)

    for twin, its_cover in pickle.loads(pickle.dumps((scene, cover))), copy.deepcopy((scene, cover)):
        frame = front(pickle.loads(pickle.dumps(twin)), outputs=("color", "id"))
        assert np.array_equal(frame.color, expected.color) and np.array_equal(frame.id, expected.id)
        its_cover.visible = True
        assert rgb(twin) == RED != rgb(scene)


def test_files_in_memory_and_warnings(model):
    assert covered(pellucid.loads(SQUARE_OBJ.encode(), "obj")) == (10, 29, 10, 29)
    assert rgb(pellucid.loads(model.read_text(), "obj", root=model.parent)) == GREEN
    (model.parent / "maps" / "green.png").unlink()
    with pytest.warns(UserWarning, match="Green.png"):
        pellucid.load(model)


def test_a_transform_of_none_undoes_the_one_before():
    _, part = with_square(transform=np.diag([2, 2, 2, 1]))
    assert np.array_equal(part.update(transform=None).transform, np.eye(4))
