import multiprocessing
import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from stage import BLUE, RED, rgb, with_square

import pellucid


def work(scene):
    """Large enough for every step to be split among threads."""
    cloud = np.random.default_rng(1).normal(size=(150_000, 3))
    scene.add_points(cloud, colors=np.ones_like(cloud), width=1).visible = False
    scene.add_shape("sphere", segments=256).visible = False
    return [
        frame.color.tobytes() for frame in [scene.render(size=(96, 96)), *scene.render_many([None] * 2, size=(8, 8))]
    ]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_render_after_their_parent_has(method):
    expected = work(pellucid.load("demo:crossing"))
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(work, [pellucid.load("demo:crossing") for _ in range(2)]).get(60) == [expected] * 2


def test_threads_render_one_scene_while_another_changes_it():
    scene, part = with_square(color="red")
    with ThreadPoolExecutor(4) as pool:
        pending = [pool.submit(rgb, scene) for _ in range(100)]
        while not all(future.done() for future in pending):
            part.color = "blue" if part.color == "red" else "red"
    assert all(future.result() in (RED, BLUE) for future in pending)


@pytest.mark.parametrize("call", ["render_many", "save", "batch"])
def test_ctrl_c_stops_an_endless_call_so_the_gil_is_free(call, tmp_path):
    scene, endless = pellucid.load("demo:crossing"), {"size": (64, 64), "turntable": True, "frames": 1_000_000}
    calls = {
        "render_many": lambda: scene.render_many(**endless),
        "save": lambda: scene.save(tmp_path / "out" / "x.apng", **endless),
        "batch": lambda: pellucid.batch("demo:crossing", tmp_path / "out" / "x.apng", report=tmp_path / "r", **endless),
    }
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job starts with it ignored
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        calls[call]()
    assert rgb(with_square(color="red")[0]) == RED
    # The work ends too, and takes its unfinished file with it.
    deadline = time.monotonic() + 30
    while list(tmp_path.glob("out/*")):
        assert time.monotonic() < deadline
        time.sleep(0.01)
