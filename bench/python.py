"""python: the Python package beside PyVista and pyrender, from arrays in to an array of pixels out."""

import importlib
import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .figures import Figure, Row, ms
from .rig import HEADLESS, Case, Failed, Rig, stopwatch
from .shapes import knot

EYE, FOV, COLOR = (0.0, 1.2, 2.4), 40.0, (0.9, 0.5, 0.2)
POSES = 8
PEERS = ("PyVista", "pyrender")
# Without cached bytecode, the large libraries would start slower than they do for anyone.
BYTECODE = {"PYTHONDONTWRITEBYTECODE": ""}


class Work(NamedTuple):
    triangles: int
    width: int
    height: int
    deforms: bool
    frames: int
    opacity: float = 1.0
    samples: int = 4


class Model:
    """A lit knot in a few poses, with the normals of each worked out beforehand for the peers."""

    def __init__(self, work: Work) -> None:
        mesh = knot(3, 1.0, work.triangles, np.eye(3))
        assert mesh.normals is not None
        self.faces = mesh.indices.astype(np.uint32)
        stretches = [np.array([1, 1 + 0.04 * pose, 1]) for pose in range(POSES if work.deforms else 1)]
        self.vertices = [(mesh.positions * stretch).astype(np.float32) for stretch in stretches]
        normals = [mesh.normals / stretch for stretch in stretches]
        self.normals = [(each / np.linalg.norm(each, axis=1, keepdims=True)).astype(np.float32) for each in normals]


# Gives the pixels of a frame by its number.
Draw = Callable[[int], NDArray[np.uint8]]


def with_pellucid(work: Work, model: Model, outputs: tuple[str, ...] = ("color",)) -> Draw:
    import pellucid

    scene = pellucid.Scene()
    part = scene.add_mesh(model.vertices[0], model.faces, smooth=True, color=COLOR, opacity=work.opacity)
    camera = pellucid.Camera.look_at(EYE, fov=FOV)
    options: dict[str, Any] = {"size": (work.width, work.height), "samples": work.samples, "background": "black"}

    def draw(frame: int) -> NDArray[np.uint8]:
        if work.deforms:
            part.vertices = model.vertices[frame % POSES]
        return scene.render(camera, outputs=outputs, **options).color

    return draw


def with_pyvista(work: Work, model: Model) -> Draw:
    pyvista = importlib.import_module("pyvista")

    mesh = pyvista.PolyData.from_regular_faces(model.vertices[0].copy(), model.faces.astype(np.int64))
    mesh.point_data.active_normals = model.normals[0].copy()
    plotter = pyvista.Plotter(off_screen=True, window_size=(work.width, work.height))
    plotter.set_background("black")
    plotter.render_window.SetMultiSamples(work.samples if work.samples > 1 else 0)
    plotter.add_mesh(mesh, color=COLOR, opacity=work.opacity).prop.interpolation = "phong"
    plotter.camera_position, plotter.camera.view_angle = (EYE, (0, 0, 0), (0, 1, 0)), FOV
    plotter.show(auto_close=False)
    drawn = [0]

    def draw(frame: int) -> NDArray[np.uint8]:
        # `show` has drawn the first.
        if frame not in drawn:
            if work.deforms:
                mesh.points[:] = model.vertices[frame % POSES]
                mesh.point_data.active_normals[:] = model.normals[frame % POSES]
            plotter.render()
        drawn.clear()
        return np.asarray(plotter.image)

    return draw


def with_pyrender(work: Work, model: Model) -> Draw:
    # It is older than NumPy 2.
    vars(np).setdefault("infty", np.inf)
    pyrender = importlib.import_module("pyrender")

    back = np.array(EYE) / np.linalg.norm(EYE)
    pose = np.eye(4)
    pose[:3] = np.stack([(1, 0, 0), np.cross(back, (1, 0, 0)), back, EYE], axis=1)
    scene = pyrender.Scene(bg_color=(0, 0, 0, 1), ambient_light=(0.1, 0.1, 0.1))
    scene.add(pyrender.PerspectiveCamera(yfov=np.radians(FOV)), pose=pose)
    scene.add(pyrender.DirectionalLight(intensity=3.0), pose=pose)
    mode = "BLEND" if work.opacity < 1 else "OPAQUE"
    material = pyrender.MetallicRoughnessMaterial(
        baseColorFactor=(*COLOR, work.opacity), metallicFactor=0.0, roughnessFactor=0.5, alphaMode=mode
    )
    renderer, nodes = pyrender.OffscreenRenderer(work.width, work.height), list[Any]()
    # pellucid shows the back faces of a translucent mesh too.
    flags = pyrender.RenderFlags.SKIP_CULL_FACES if work.opacity < 1 else pyrender.RenderFlags.NONE

    def draw(frame: int) -> NDArray[np.uint8]:
        if work.deforms or not nodes:
            # A mesh that has been drawn cannot be changed, only replaced.
            for node in nodes:
                scene.remove_node(node)
            place = frame % len(model.vertices)
            shape = pyrender.Primitive(
                model.vertices[place], model.normals[place], indices=model.faces, material=material
            )
            nodes[:] = [scene.add(pyrender.Mesh([shape]))]
        return np.asarray(renderer.render(scene, flags)[0])

    return draw


LIBRARIES: dict[str, Callable[[Work, Model], Draw]] = {
    "pellucid": with_pellucid,
    "With depth too": partial(with_pellucid, outputs=("color", "depth")),
    "PyVista": with_pyvista,
    "pyrender": with_pyrender,
}


def measure(library: str, fields: list[Any], pictures: str | None) -> dict[str, float]:
    """Runs in the library's own process, which has not yet imported it."""
    work = Work(*fields)
    model = Model(work)
    start = time.perf_counter()
    draw = LIBRARIES[library](work, model)
    first = draw(0).copy()
    first_ms = 1000 * (time.perf_counter() - start)
    if pictures:
        importlib.import_module("PIL.Image").fromarray(first).save(Path(pictures, f"{library}-{work.width}.png"))
    assert np.array_equal(draw(POSES - 1), first) != work.deforms, f"{library} did not follow the vertices"
    times = [stopwatch(partial(draw, frame)) for frame in range(work.frames)]
    return {"first_ms": first_ms, "frame_ms": median(times or [0]), "covered": first[..., :3].any(axis=2).mean()}


def in_a_process(function: str, *arguments: object) -> dict[str, float]:
    """Calls one of this module's functions in a new process."""
    script = (
        "import time; start = time.perf_counter(); import numpy; numpy_ms = 1000 * (time.perf_counter() - start)\n"
        "import json, sys; from bench import python\n"
        f"print(json.dumps({{'numpy_ms': numpy_ms, **python.{function}(*json.loads(sys.argv[1]))}}))"
    )
    command = [sys.executable, "-c", script, json.dumps(arguments, default=str)]
    done = subprocess.run(command, env=HEADLESS | os.environ | BYTECODE, capture_output=True, text=True, check=False)
    if done.returncode:
        raise Failed(done.stderr.strip().rpartition("\n")[2])
    return dict(json.loads(done.stdout.splitlines()[-1]))


def row(times: dict[str, float], least: float) -> Row:
    ours = {name: ms(value) for name, value in times.items() if name not in PEERS}
    return ours | {f"Ratio to {peer}": Figure(times[peer] / times["pellucid"], "x", least) for peer in PEERS}


def frames(work: Work, rig: Rig) -> Row:
    results = {library: in_a_process("measure", library, work, rig.pictures) for library in LIBRARIES}
    covered = [result["covered"] for result in results.values()]
    if min(covered) < 0.9 * max(covered):
        raise Failed(f"the libraries drew different things: {covered}")
    return row({library: result["frame_ms"] for library, result in results.items()}, 5)


def start(_: Rig) -> Row:
    """From `import` to the first picture, NumPy's import included. They take turns, after one to fill the caches."""
    work = Work(14_000, 640, 480, True, 0)
    turns = [{who: in_a_process("measure", who, work, None) for who in ("pellucid", *PEERS)} for _ in range(3)][1:]
    return row({who: median(turn[who]["first_ms"] + turn[who]["numpy_ms"] for turn in turns) for who in turns[0]}, 10)


def overhead(_: Rig) -> Row:
    """What a call at 224x224 adds to the time in Rust."""
    import pellucid

    scene, camera, added = pellucid.load("demo:crossing"), pellucid.Camera.look_at(EYE, fov=FOV), []
    for _call in range(500):
        before = time.perf_counter()
        seconds = scene.render(camera, size=(224, 224), samples=4, background="black")._seconds
        added.append(time.perf_counter() - before - seconds)
    return {"pellucid": Figure(1e6 * median(added), "µs", most=50)}


def leak() -> dict[str, float]:
    """The memory that is held after 100,000 small frames beyond that after 1,000."""
    work, pages = Work(500, 32, 32, True, 100_000, opacity=0.5), []
    draw = with_pellucid(work, Model(work), ("color", "depth", "layers"))
    for frame in range(1, work.frames + 1):
        draw(frame)
        if frame in (1000, work.frames):
            pages.append(int(Path("/proc/self/statm").read_text().split()[1]))
    return {"megabytes": (pages[1] - pages[0]) * resource.getpagesize() / 1e6}


CASES: dict[str, Case] = {
    "224x224": partial(frames, Work(14_000, 224, 224, True, 60)),
    "224x224-translucent": partial(frames, Work(14_000, 224, 224, True, 60, opacity=0.4)),
    "640x480": partial(frames, Work(14_000, 640, 480, True, 30)),
    "1920x1080": partial(frames, Work(1_000_000, 1920, 1080, False, 3)),
    "import-to-first-picture": start,
    "call-overhead": overhead,
    "memory-growth": lambda _: {"pellucid": Figure(in_a_process("leak")["megabytes"], "MB", most=5)},
}
