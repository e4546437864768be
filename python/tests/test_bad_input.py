import pickle

import numpy as np
import pytest
from stage import FACES, front, square, with_square

import pellucid

ENDLESS = []
ENDLESS.append(ENDLESS)

BAD_KEYWORDS = [
    ("vertices", np.zeros((4, 2))),
    ("vertices", np.zeros(12)),
    ("vertices", [[0, 0, 0], [1, 1]]),
    ("vertices", square() * 1j),
    ("vertices", square().astype(str)),
    ("vertices", square() * np.nan),
    ("vertices", square() * [1e300, 1, 1] * [[1], [1e-300], [1e-300], [1e-300]]),
    ("vertices", None),
    ("faces", [[0, 1, 4]]),
    ("faces", [[0, 1, -1]]),
    ("faces", [[0, 1, 2**32 + 2]]),
    ("faces", [[0, 1, 2.5]]),
    ("faces", [[0, 1, np.nan]]),
    ("faces", [[0, 1]]),
    ("faces", FACES > 0),
    ("colors", np.ones((3, 3))),
    ("colors", np.ones((4, 5))),
    ("colors", np.full((4, 3), 255.0)),
    ("colors", np.full((4, 3), np.nan)),
    ("face_colors", np.ones((4, 3))),
    ("scalars", [1, 2]),
    ("scalars", "height"),
    ("cmap", "virdis"),
    ("cmap", [[1, 0, 0]]),
    ("clim", (0, np.inf)),
    ("normals", np.ones((5, 3))),
    ("uvs", np.ones((4, 3))),
    ("uvs", np.ones((2, 2))),
    ("texture", np.ones((2, 2, 3))),
    ("texture", np.ones((0, 2, 3))),
    ("texture", np.ones((2, 2, 7))),
    ("color", (255, 0, 0)),
    ("color", np.ones((4, 3))),
    ("color", object()),
    ("color", ENDLESS),
    ("colour", "red"),
    ("opacity", 2),
    ("position", (1, 2)),
    ("position", (np.nan, 0, 0)),
    ("rotation", {"axis": (0, 0, 0), "degrees": 1}),
    ("blend", "overr"),
    ("transform", np.ones((4, 4))),
    ("transform", np.eye(3)),
    ("instances", np.eye(4)),
    ("parent", 1),
]


@pytest.mark.parametrize(("name", "value"), BAD_KEYWORDS)
def test_a_bad_keyword_is_named_and_changes_nothing(name, value):
    scene, part = with_square(color="red")
    before = front(scene).color
    with pytest.raises((ValueError, TypeError), match=name):
        scene.add_mesh(**{"vertices": square(2), "faces": FACES, name: value})
    with pytest.raises((ValueError, TypeError), match=name):
        part.update(**{"vertices": square(2), "color": "blue", name: value})
    for same in scene, pickle.loads(pickle.dumps(scene)):
        assert len(same.parts) == 1 and np.array_equal(front(same).color, before)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("size", (0, 10)),
        ("size", (10**6, 10**6)),
        ("size", 10**30),
        ("samples", 3),
        ("eye", (np.nan, 0, 0)),
        ("eye", ENDLESS),
        ("blend_space", "lab"),
        ("bakground", "red"),
        ("camera", np.eye(4)),
        ("camera", object()),
        ("outputs", ("color", "mask")),
        ("outputs", 3),
        ("alpha_threshold", 2),
        ("alpha_threshold", "high"),
        ("frame", -1),
        ("threads", 0),
        ("backdrop", np.ones(5)),
        ("hide", "nothing"),
    ],
)
def test_a_bad_option_is_named(name, value):
    with pytest.raises((ValueError, TypeError), match=name):
        with_square()[0].render(**{name: value})


def test_other_mistakes(tmp_path):
    scene, _ = with_square()
    (tmp_path / "broken.glb").write_bytes(b"glTF\x02\0\0\0" + bytes(20))
    for error, words, call in [
        (FileNotFoundError, "absent.obj", lambda: pellucid.load(tmp_path / "absent.obj")),
        (FileNotFoundError, "absent.png", lambda: scene.add_shape("quad", texture=tmp_path / "absent.png")),
        (ValueError, "broken.glb", lambda: scene.add_model(tmp_path / "broken.glb")),
        (TypeError, 'did you mean "line_width"', lambda: scene.render(linewidth=2)),
        (TypeError, 'did you mean "size"', lambda: scene.render(width=2)),
        (TypeError, 'did you mean "opacity"', lambda: scene.add_mesh(square(), FACES, alpha=0.5)),
        (TypeError, 'did you mean "colors"', lambda: scene.add_mesh(square(), FACES, vertex_colors=np.eye(4))),
        (ValueError, "use colors", lambda: scene.add_mesh(square(), FACES, color=np.eye(4))),
        (TypeError, "Camera.opengl", lambda: scene.render(np.eye(4))),
        (TypeError, "faces", lambda: scene.add_mesh(square())),
        (ValueError, "segments", lambda: scene.add_lines(square(), [[0, 9]])),
        (ValueError, "size", lambda: scene.add_billboards(square(), [1, 2, 3])),
        (ValueError, "K", lambda: pellucid.Camera.opencv(np.eye(4))),
        (ValueError, "rotation", lambda: pellucid.Camera.opencv(np.eye(3), np.eye(3) * 2)),
        (KeyError, "absent", lambda: scene.part("absent")),
    ]:
        with pytest.raises(error, match=words):
            call()
    assert len(scene.parts) == 1
