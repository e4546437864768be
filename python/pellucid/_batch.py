"""Many inputs, each drawn by itself, on this machine or on a Dask cluster."""

from __future__ import annotations

import functools
import json
import os
from typing import TYPE_CHECKING, Any

from pellucid import _native
from pellucid._scene import loading, names

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from typing_extensions import Unpack

    from pellucid._convert import Path
    from pellucid._options import RenderOptions

    Record = dict[str, Any]
    #: The arguments of `_native.Output`, the views, the render options and the loading options.
    Settings = tuple[tuple[Any, ...], list[str], dict[str, Any], _native.Loading]


def batch(
    inputs: Path | Iterable[Path],
    output: Path,
    *,
    client: Any = None,
    views: str | Iterable[str] = (),
    outputs: str | Iterable[str] = (),
    report: Path | None = None,
    force: bool = False,
    memory: int | str | None = None,
    progress: Callable[[Record], object] | None = None,
    camera: str | int | None = None,
    show: str = "color",
    alpha_threshold: float = _native.ALPHA_THRESHOLD,
    bit_depth: int = 8,
    quality: int | None = None,
    root: Path | None = None,
    scene: str | int | None = None,
    variant: str | int | None = None,
    **options: Unpack[RenderOptions],
) -> list[Record]:
    """Does what `pellucid batch` does, and gives the report's record of each input, sorted by input.

    A bad file raises nothing: its record has `ok` false and an `error`. Calling again resumes.

    Args:
        inputs: Files, `demo:NAME`, or folders, which stand for the models in and under them.
        output: The files to write, with `{name}`, `{path}`, `{ext}`, `{view}` and `{frame}` filled in.
        client: A Dask `Client`, whose workers then draw. They must have pellucid, and see the same paths.
        views: Sides to draw each input from, such as `front` and `top`.
        outputs: What to write beside each picture: `depth`, `normal`, `id`, `layers`, `linear` or `camera`.
        report: The JSON Lines file (default: `.pellucid-batch.jsonl` in the output's folder).
        force: Draws inputs that the report shows to be done, too.
        memory: The budget on this machine, such as `"16G"`. On a cluster, Dask's limits apply instead.
        progress: Is called with each new record.
        options: As for `Scene.render`, but `backdrop` must be a file.
    """
    paths = [os.fspath(path) for path in ([inputs] if isinstance(inputs, str | os.PathLike) else inputs)]
    keywords: dict[str, Any] = {"camera": camera, **options}
    if not isinstance(camera, str | int | None):
        raise TypeError("camera: a batch takes the name or number of a file's camera; or give eye, target and fov")
    if not isinstance(keywords.get("backdrop"), str | os.PathLike | None):
        raise TypeError("backdrop: a batch takes the path of a picture")
    if client is not None:
        # Workers have folders of their own.
        paths = [path if path.lower().startswith("demo:") else os.path.abspath(path) for path in paths]
        output, root = os.path.abspath(output), root and os.path.abspath(root)
        for key in ("backdrop", "environment"):
            if keywords.get(key) is not None and os.path.isfile(keywords[key]):
                keywords[key] = os.path.abspath(keywords[key])
    written = (output, show, names("outputs", outputs), alpha_threshold, bit_depth, quality)
    settings = (written, names("views", views), keywords, loading(root, scene, variant))

    native = _native_batch(settings)
    plan = native.plan(paths, report, not force)
    records: list[Record] = [json.loads(line) for line in plan.done()]

    def heard(line: str) -> None:
        records.append(json.loads(line))
        if progress is not None:
            progress(records[-1])

    if client is None:
        native.run(plan, None if memory is None else str(memory), heard)
    else:
        _run_on(client, settings, plan, heard)
    return sorted(records, key=lambda record: record["input"])


def _native_batch(settings: Settings) -> _native.Batch:
    output, views, keywords, options = settings
    return _native.Batch(_native.Output(*output), views, dict(keywords), options)


def _run_on(client: Any, settings: Settings, plan: _native.Plan, heard: Callable[[str], None]) -> None:
    """Dask runs a job again if its worker dies, which is safe since a file takes its name only once it is whole."""
    import distributed

    jobs = plan.jobs()
    as_completed: Any = distributed.as_completed
    draw = functools.partial(_draw, settings)
    waiting = dict(zip(client.map(draw, jobs, key="pellucid", pure=False), jobs, strict=True))
    try:
        for futures in as_completed(waiting, loop=client.loop).batches():
            for future in futures:
                job = waiting.pop(future)
                try:
                    line = future.result()
                except Exception as error:  # noqa: BLE001 - whatever a worker met is this job's failure
                    line = _native_batch(settings).lost(*job, f"{job[0]}: {type(error).__name__}: {error}")
                plan.add(line)
                heard(line)
    finally:
        if waiting:
            client.cancel(list(waiting))
    plan.finish()


def _draw(settings: Settings, job: tuple[str, str]) -> str:
    from distributed import get_worker

    output, views, keywords, options = settings
    # A worker's jobs share as many threads as Dask gave it.
    keywords = {**keywords, "threads": keywords.get("threads") or get_worker().state.nthreads}
    return _native_batch((output, views, keywords, options)).draw(*job)
