"""vtk: a frame with 1 sample beside VTK's default, which averages the layers, and its depth peeling to the last one."""

import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module
from multiprocessing import get_context
from statistics import median

import numpy as np
from PIL import Image

from . import real, scenes
from .figures import Figure, Row, ms
from .model import EYE, FAR, FOV, NEAR, Model
from .rig import HEADLESS, Case, Rig, stopwatch


def draw(model: Model, size: tuple[int, int], peels: bool, frames: int) -> tuple[float, Image.Image]:
    """The time of a frame, with nothing read back, and its picture."""
    os.environ.update(HEADLESS)
    pyvista = import_module("pyvista")
    plotter = pyvista.Plotter(off_screen=True, window_size=size, lighting="none")
    plotter.add_light(pyvista.Light(light_type="headlight"))
    plotter.background_color = "black"
    plotter.render_window.SetMultiSamples(0)
    for part in model:
        mesh = part.mesh
        data = pyvista.PolyData.from_regular_faces(mesh.positions.astype("f4"), np.ascontiguousarray(mesh.indices))
        keys: dict[str, object] = {"color": list(map(float, part.color[:3]))}
        if mesh.normals is not None:
            data.point_data.active_normals = mesh.normals.astype("f4")
        if mesh.colors is not None:
            keys = {"scalars": (255 * mesh.colors).astype("u1"), "rgb": True}
        if part.texture is not None and mesh.uvs is not None:
            data.active_texture_coordinates = (mesh.uvs * [1, -1] + [0, 1]).astype("f4")
            keys["texture"] = pyvista.Texture(part.texture, interpolate=True, mipmap=True)
        actor = plotter.add_mesh(data, lighting=mesh.normals is not None, render=False, reset_camera=False, **keys)
        actor.prop.interpolation, actor.prop.opacity = "phong", part.color[3] if part.mode == "BLEND" else 1
    if peels:
        plotter.enable_depth_peeling(number_of_peels=10_000, occlusion_ratio=0)
    plotter.camera_position = (EYE, (0, 0, 0), (0, 1, 0))
    plotter.camera.view_angle, plotter.camera.clipping_range = FOV, (NEAR, FAR)

    def frame() -> None:
        plotter.render_window.Render()
        plotter.render_window.WaitForCompletion()

    plotter.show(auto_close=False)
    picture = Image.fromarray(plotter.image)
    return median(stopwatch(frame) for _ in range(frames)), picture


def race(name: str, model: Model, arguments: list[str], rig: Rig) -> Row:
    arguments = [*arguments, "--samples=1"]
    ours = rig.bench(*arguments).frame_ms
    row = {"pellucid": ms(ours)}
    # VTK's OpenGL context cannot share a process with the other peer's.
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        # Peeling takes up to many seconds a frame, which is why the camera stays still.
        for method, peels, frames in ("default", False, rig.frames), ("peeling", True, 1):
            theirs, picture = process.submit(draw, model, rig.size, peels, frames).result()
            rig.check_alike(name, arguments, f"vtk-{method}", picture)
            row |= {f"VTK, {method}": ms(theirs), f"Ratio, {method}": Figure(theirs / ours, "x", least_mean=0)}
    return row


def generated(maker: scenes.Maker, rig: Rig) -> Row:
    return race(maker.__name__, rig.model(maker), rig.staged(rig.glb(maker)), rig)


def public(name: str, rig: Rig) -> Row:
    return race(name, real.restate(rig.public(name)).model, rig.staged(rig.restated(name)), rig)


CASES: dict[str, Case] = {
    **{maker.__name__: partial(generated, maker) for maker in scenes.RACE},
    **{name: partial(public, name) for name in real.PUBLIC},
}
