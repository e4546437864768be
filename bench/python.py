"""Times the Python package beside PyVista and pyrender, from arrays in to an array of pixels out.

Each library runs in a process of its own. The peers draw with whichever driver EGL finds.
"""

import argparse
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

from .rig import stopwatch
from .shapes import knot

EYE, FOV, COLOR = (0.0, 1.2, 2.4), 40.0, (0.9, 0.5, 0.2)
POSES = 8
ENVIRONMENT = {"PYOPENGL_PLATFORM": "egl", "VTK_DEFAULT_OPENGL_WINDOW": "vtkEGLRenderWindow"}
# Without cached bytecode, the large libraries would start slower than they do for anyone.
BYTECODE = {"PYTHONDONTWRITEBYTECODE": ""}


class Case(NamedTuple):
    triangles: int
    width: int
    height: int
    deforms: bool
    frames: int
    opacity: float = 1.0
    samples: int = 4


CASES = {
    "224x224, 14,000 changing": Case(14_000, 224, 224, True, 200),
    "640x480, 14,000 changing": Case(14_000, 640, 480, True, 60),
    "1920x1080, 1,000,000 still": Case(1_000_000, 1920, 1080, False, 5),
}


class Model:
    """A lit knot in a few poses, with the normals of each worked out beforehand for the peers."""

    def __init__(self, case: Case) -> None:
        mesh = knot(3, 1.0, case.triangles, np.eye(3))
        assert mesh.normals is not None
        self.faces = mesh.indices.astype(np.uint32)
        stretches = [np.array([1, 1 + 0.04 * pose, 1]) for pose in range(POSES if case.deforms else 1)]
        self.vertices = [(mesh.positions * stretch).astype(np.float32) for stretch in stretches]
        normals = [mesh.normals / stretch for stretch in stretches]
        self.normals = [(each / np.linalg.norm(each, axis=1, keepdims=True)).astype(np.float32) for each in normals]


# Gives the pixels of a frame by its number.
Draw = Callable[[int], NDArray[np.uint8]]


def with_pellucid(case: Case, model: Model, outputs: tuple[str, ...] = ("color",)) -> Draw:
    import pellucid

    scene = pellucid.Scene()
    part = scene.add_mesh(model.vertices[0], model.faces, smooth=True, color=COLOR, opacity=case.opacity)
    camera = pellucid.Camera.look_at(EYE, fov=FOV)
    options: dict[str, Any] = {"size": (case.width, case.height), "samples": case.samples, "background": "black"}

    def draw(frame: int) -> NDArray[np.uint8]:
        if case.deforms:
            part.vertices = model.vertices[frame % POSES]
        return scene.render(camera, outputs=outputs, **options).color

    return draw


def with_pyvista(case: Case, model: Model) -> Draw:
    pyvista = importlib.import_module("pyvista")

    mesh = pyvista.PolyData.from_regular_faces(model.vertices[0].copy(), model.faces.astype(np.int64))
    mesh.point_data.active_normals = model.normals[0].copy()
    plotter = pyvista.Plotter(off_screen=True, window_size=(case.width, case.height))
    plotter.set_background("black")
    plotter.render_window.SetMultiSamples(case.samples if case.samples > 1 else 0)
    plotter.add_mesh(mesh, color=COLOR, opacity=case.opacity).prop.interpolation = "phong"
    plotter.camera_position, plotter.camera.view_angle = (EYE, (0, 0, 0), (0, 1, 0)), FOV
    plotter.show(auto_close=False)
    drawn = [0]

    def draw(frame: int) -> NDArray[np.uint8]:
        # `show` has drawn the first.
        if frame not in drawn:
            if case.deforms:
                mesh.points[:] = model.vertices[frame % POSES]
                mesh.point_data.active_normals[:] = model.normals[frame % POSES]
            plotter.render()
        drawn.clear()
        return np.asarray(plotter.image)

    return draw


def with_pyrender(case: Case, model: Model) -> Draw:
    # It is older than NumPy 2.
    vars(np).setdefault("infty", np.inf)
    pyrender = importlib.import_module("pyrender")

    back = np.array(EYE) / np.linalg.norm(EYE)
    pose = np.eye(4)
    pose[:3] = np.stack([(1, 0, 0), np.cross(back, (1, 0, 0)), back, EYE], axis=1)
    scene = pyrender.Scene(bg_color=(0, 0, 0, 1), ambient_light=(0.1, 0.1, 0.1))
    scene.add(pyrender.PerspectiveCamera(yfov=np.radians(FOV)), pose=pose)
    scene.add(pyrender.DirectionalLight(intensity=3.0), pose=pose)
    mode = "BLEND" if case.opacity < 1 else "OPAQUE"
    material = pyrender.MetallicRoughnessMaterial(
        baseColorFactor=(*COLOR, case.opacity), metallicFactor=0.0, roughnessFactor=0.5, alphaMode=mode
    )
    renderer, nodes = pyrender.OffscreenRenderer(case.width, case.height), list[Any]()
    # pellucid shows the back faces of a translucent mesh too.
    flags = pyrender.RenderFlags.SKIP_CULL_FACES if case.opacity < 1 else pyrender.RenderFlags.NONE

    def draw(frame: int) -> NDArray[np.uint8]:
        if case.deforms or not nodes:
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


LIBRARIES: dict[str, Callable[[Case, Model], Draw]] = {
    "pellucid": with_pellucid,
    "with depth": partial(with_pellucid, outputs=("color", "depth")),
    "PyVista": with_pyvista,
    "pyrender": with_pyrender,
}


def measure(library: str, case: Case, pictures: str | None) -> dict[str, float]:
    """Runs in the library's own process, which has not yet imported it."""
    model = Model(case)
    start = time.perf_counter()
    draw = LIBRARIES[library](case, model)
    first = draw(0).copy()
    first_ms = 1000 * (time.perf_counter() - start)
    if pictures:
        importlib.import_module("PIL.Image").fromarray(first).save(Path(pictures, f"{library}-{case.width}.png"))
    assert np.array_equal(draw(POSES - 1), first) != case.deforms, f"{library} did not follow the vertices"
    times = [stopwatch(partial(draw, frame)) for frame in range(case.frames)]
    return {"first_ms": first_ms, "frame_ms": median(times or [0]), "covered": first[..., :3].any(axis=2).mean()}


def in_a_process(library: str, case: Case, pictures: str | None = None) -> dict[str, float]:
    script = (
        "import time; start = time.perf_counter(); import numpy; numpy_ms = 1000 * (time.perf_counter() - start)\n"
        "import json, sys; from bench.python import Case, measure; library, case, pictures = json.loads(sys.argv[1])\n"
        "print(json.dumps({'numpy_ms': numpy_ms, **measure(library, Case(*case), pictures)}))"
    )
    command = [sys.executable, "-c", script, json.dumps([library, case, pictures])]
    done = subprocess.run(command, env=ENVIRONMENT | os.environ | BYTECODE, stdout=subprocess.PIPE, check=True)
    figures: dict[str, float] = json.loads(done.stdout.splitlines()[-1])
    return figures


def row(name: str, times: dict[str, float]) -> None:
    ratios = {peer: f" ({ms / times['pellucid']:.1f}x)" for peer, ms in times.items() if peer.lower().startswith("py")}
    print(f"{name:28}", *(f"{who} {ms:.2f} ms{ratios.get(who, '')}" for who, ms in times.items()), sep="  ", flush=True)


def frames(options: argparse.Namespace) -> None:
    for name in [name for name in CASES if options.case in name]:
        case = CASES[name]._replace(opacity=options.opacity, samples=options.samples)
        results = {library: in_a_process(library, case, options.pictures) for library in LIBRARIES}
        covered = [result["covered"] for result in results.values()]
        assert 0.9 * max(covered) < min(covered), f"the libraries drew different things: {covered}"
        row(name, {library: result["frame_ms"] for library, result in results.items()})


def start(_options: argparse.Namespace) -> None:
    case = Case(14_000, 640, 480, True, 0)
    # In turns, after one that fills the caches of files and shaders.
    turns = [{who: in_a_process(who, case) for who in LIBRARIES if who != "with depth"} for _ in range(4)][1:]
    for name, parts in [("import to first picture", ["first_ms"]), ("with NumPy's import", ["first_ms", "numpy_ms"])]:
        row(name, {who: median(sum(turn[who][part] for part in parts) for turn in turns) for who in turns[0]})


def overhead(_options: argparse.Namespace) -> None:
    import pellucid

    scene, camera = pellucid.load("demo:crossing"), pellucid.Camera.look_at(EYE, fov=FOV)
    for side in 8, 224:
        added, inside = [], []
        for _ in range(2000):
            before = time.perf_counter()
            seconds = scene.render(camera, size=(side, side), samples=4, background="black")._seconds
            added.append(time.perf_counter() - before - seconds)
            inside.append(seconds)
        print(f"a call at {side}x{side} adds {median(added) * 1e6:.1f} µs to {median(inside) * 1e6:.0f} µs in Rust")


def memory(_options: argparse.Namespace) -> None:
    case = Case(500, 32, 32, True, 100_000, opacity=0.5)
    draw = with_pellucid(case, Model(case), ("color", "depth", "layers"))
    for frame in range(1, case.frames + 1):
        draw(frame)
        if frame in (1000, 10_000, case.frames):
            print(
                f"peak after {frame} frames: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6:.1f} MB"
            )


def main() -> None:
    suites = {suite.__name__: suite for suite in (memory, overhead, start, frames)}
    parser = argparse.ArgumentParser(prog="python3 -m bench.python", description=__doc__)
    parser.add_argument("suite", nargs="?", choices=suites, help="default: all")
    parser.add_argument("--case", default="", metavar="TEXT", help="time only the frames whose names have this")
    parser.add_argument("--opacity", type=float, default=1.0)
    parser.add_argument("--samples", type=int, default=4, choices=(1, 4), help="pyrender always takes 4")
    parser.add_argument("--pictures", metavar="FOLDER", help="save what each library draws")
    options = parser.parse_args()
    for name in [options.suite] if options.suite else suites:
        suites[name](options)


if __name__ == "__main__":
    main()
