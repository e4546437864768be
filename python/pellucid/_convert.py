"""Arguments to arrays of a known type and shape. Every error names its argument."""

from __future__ import annotations

import functools
import operator
import os
from typing import TYPE_CHECKING, Any

import numpy as np

from pellucid import _native

if TYPE_CHECKING:
    from collections.abc import Callable

    from numpy.typing import NDArray

    Path = str | os.PathLike[str]

_TEXTURE_KEYS = ("texture", "normal_texture", "emissive_texture")
#: What trimesh and PyVista call some arrays.
_HABITS = {"vertex_colors": "colors", "vertex_normals": "normals", "smooth_shading": "smooth", "uv": "uvs"}


def numbers(name: str, value: object, *shapes: tuple[int | str, ...]) -> NDArray[Any]:
    """`value` as real numbers in one of `shapes`, in which a letter stands for any length."""
    try:
        array = np.asarray(value)
    except (ValueError, TypeError, RuntimeError) as error:
        raise ValueError(f"{name}: cannot be read as an array: {error}") from None
    if array.dtype.kind not in "biuf":
        found = type(value).__name__ if array.ndim == 0 else f"an array of {array.dtype}"
        raise TypeError(f"{name}: expected real numbers, not {found}")
    for shape in shapes:
        if len(shape) == array.ndim and all(
            isinstance(side, str) or side == found for side, found in zip(shape, array.shape, strict=True)
        ):
            return array
    if array.shape == (0,) and isinstance(shapes[0][0], str):
        return array.reshape([0, *(3 if isinstance(side, str) else side for side in shapes[0][1:])])
    expected = " or ".join(str(shape).replace("'", "") for shape in shapes)
    raise ValueError(f"{name}: expected the shape {expected}, not {array.shape}")


def packed(array: NDArray[Any], dtype: type[np.generic]) -> bytes:
    """A copy in row order, which later changes to the array leave alone."""
    return array.astype(dtype, order="C", copy=False).tobytes()


def finite(name: str, value: object, *shapes: tuple[int | str, ...]) -> NDArray[Any]:
    """As `numbers`, within what a 32-bit float holds."""
    array = numbers(name, value, *shapes)
    if array.size and not -3e38 < float(array.min()) <= float(array.max()) < 3e38:
        raise ValueError(f"{name}: every number must be finite")
    return array


def flat(name: str, value: object, *shapes: tuple[int | str, ...]) -> list[float]:
    """A small array's finite numbers, row by row."""
    values: list[float] = numbers(name, value, *shapes).astype(float, copy=False).ravel().tolist()
    if not abs(sum(values)) < float("inf"):
        raise ValueError(f"{name}: every number must be finite")
    return values


def whole(name: str, value: object) -> int:
    """A number that counts from 0."""
    try:
        number = operator.index(value)  # type: ignore[arg-type]
    except TypeError:
        raise TypeError(f"{name}: expected a whole number, not {type(value).__name__}") from None
    if not 0 <= number < 2**32:
        raise ValueError(f"{name}: must be from 0 to {2**32 - 1}, not {number}")
    return number


def indices(name: str, array: NDArray[Any]) -> bytes:
    """Numbers of vertices as 32-bit integers."""
    if array.dtype.kind == "b":
        raise TypeError(f"{name}: expected numbers of vertices, not an array of bool")
    if array.size and not 0 <= float(array.min()) <= float(array.max()) < 2**32:
        raise ValueError(f"{name}: vertices are counted from 0, but these go from {array.min()} to {array.max()}")
    if array.dtype.kind == "f" and (array % 1).any():
        raise ValueError(f"{name}: expected whole numbers")
    return packed(array, np.uint32)


def channels(name: str, array: NDArray[Any]) -> NDArray[Any]:
    """Colour channels as bytes, or as 32-bit floats from 0 to 1."""
    if array.dtype == np.uint8 or not array.size:
        return array.astype(np.uint8, copy=False)
    least, most = float(array.min()), float(array.max())
    # Nobody who writes [[1, 0, 0]] means nearly black.
    full = 255 if array.dtype.kind in "iu" and most > 1 else 1
    # Room for the rounding in a computed colour.
    if not -1e-4 <= least <= most <= full + 1e-4:
        rule = "floats go from 0 to 1 and integers from 0 to 255"
        raise ValueError(f"{name}: {rule}, but these go from {least:g} to {most:g}")
    return array.astype(np.uint8) if full == 255 else array.astype(np.float32).clip(0, 1)


def channel_bytes(name: str, array: NDArray[Any]) -> bytes:
    """Colour channels as bytes."""
    array = channels(name, array)
    return packed(array if array.dtype == np.uint8 else array * 255 + 0.5, np.uint8)


def image(name: str, value: Any) -> _native.Image:
    """A picture from a path, an array or a Pillow image."""
    if isinstance(value, _native.Image):
        return value
    if isinstance(value, str | os.PathLike):
        opened: _native.Image = cached(_native.Image.open, value)
        return opened
    if hasattr(value, "getbands") and not value.mode.startswith(("I", "F")):
        value = value.convert("RGBA")
    array = numbers(name, value, ("H", "W"), ("H", "W", 1), ("H", "W", 2), ("H", "W", 3), ("H", "W", 4))
    if array.dtype == np.uint16:
        array = array / 65535
    height, width, depth = (*array.shape, 1)[:3]
    return _native.Image(name, channel_bytes(name, array), (width, height), depth)


def cached(read: Callable[[Path], Any], path: Path) -> Any:
    """What `read` makes of a file. A loop that names the same file reads it again only once it has changed."""
    file = os.stat(path)
    return _read(read, os.fspath(path), (file.st_dev, file.st_ino, file.st_size, file.st_mtime_ns, file.st_ctime_ns))


@functools.lru_cache(maxsize=4)
def _read(read: Callable[[Path], Any], path: str, _version: object) -> Any:
    return read(path)


def owned_keys(keys: dict[str, Any]) -> dict[str, Any]:
    """Scene-file keys with their pictures loaded, and nothing in them that the caller can still change."""
    for key in _HABITS.keys() & keys.keys():
        raise TypeError(f'unknown key "{key}"; did you mean "{_HABITS[key]}"?')
    if getattr(keys.get("color"), "ndim", 1) > 1 and len(keys["color"]) > 1:
        raise ValueError("color: expected one colour; for one at each vertex, use colors")
    return {key: _owned(key, value, 0) for key, value in keys.items()}


def _owned(key: object, value: Any, depth: int) -> Any:
    if depth > 8:
        raise ValueError(f"{key}: this is nested too deeply")
    if value is not None and isinstance(key, str) and key.replace("-", "_") in _TEXTURE_KEYS:
        table = dict(value) if isinstance(value, dict) else {"image": value}
        picture = table.pop("image", None)
        picture = image(key, table.pop("path", None) if picture is None else picture)
        return {**_owned("", table, depth + 1), "path": picture}
    if isinstance(value, dict):
        return {inner: _owned(inner, item, depth + 1) for inner, item in value.items()}
    if isinstance(value, list | tuple):
        return [_owned(key, item, depth + 1) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value
