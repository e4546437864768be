"""Draws one job through Rust, the command line, Python or the viewer."""

import json
from functools import partial
from importlib import import_module
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from .figures import Figure
from .rig import Rig, stopwatch

XVFB = ("xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1080x24", "env", "WINIT_X11_SCALE_FACTOR=1")
MOST_SERIAL_PERCENT = 2


class Job(NamedTuple):
    """A scene file that holds every option, and what is wanted of its frames."""

    path: Path
    output: str = "color"


class Frames(NamedTuple):
    ms: float
    serial: Figure


def rust(job: Job, rig: Rig) -> Frames:
    """The serial share is what would leave the threads idle for as long as they were, so waiting counts too."""
    report = json.loads(rig.run(str(job.path), job.output, example="frames").output)
    threads, busy = report["threads"], report["busy_ms"]
    idle = max(0, threads * sum(report["frame_ms"]) - busy)
    serial = 100 * idle / max(1, threads - 1) / busy
    return Frames(median(report["frame_ms"]), Figure(serial, "%", most=MOST_SERIAL_PERCENT))


def command_line(job: Job, rig: Rig) -> float:
    return rig.bench(str(job.path)).frame_ms


def python(job: Job, rig: Rig) -> float:
    render = partial(import_module("pellucid").load(job.path).render, outputs=job.output)
    render()
    return median(stopwatch(partial(render, frame=frame)) for frame in range(rig.frames))


def viewer(model: str, rig: Rig) -> dict[str, Any]:
    """The real window at 1280x720 under Xvfb, while the camera orbits and animations play."""
    flags = ["--size=1280x720", "--turntable=false", f"--bench={1 if rig.quick else 2}"]
    return dict(json.loads(rig.run("view", model, *flags, wrapper=XVFB).output))
