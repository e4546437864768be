"""Cameras."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from pellucid import _native
from pellucid._convert import flat

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


class Camera:
    """Where a picture is seen from. Make one with `look_at`, `orthographic`, `opencv` or `opengl`.

    `near` and `far`, where they are left out, are fitted to the scene.
    """

    __slots__ = ("_arguments", "_maker", "_options")

    def __init__(self, maker: str, arguments: tuple[Any, ...], **options: Any) -> None:
        self._maker, self._arguments = maker, arguments
        self._options = {name: value for name, value in options.items() if value is not None}

    @classmethod
    def look_at(
        cls,
        eye: ArrayLike,
        target: ArrayLike = (0, 0, 0),
        up: ArrayLike | None = None,
        fov: float = 30,
        near: float | None = None,
        far: float | None = None,
    ) -> Camera:
        """A perspective camera that sees `fov` degrees from top to bottom. `up` is the scene's, usually +Y."""
        eye, target, up = _aim(eye, target, up)
        arguments = (eye, target, up, fov, near, far)
        return cls("look_at", arguments, eye=eye, target=target, up=up, fov=fov, near=near, far=far)

    @classmethod
    def orthographic(
        cls,
        eye: ArrayLike,
        target: ArrayLike = (0, 0, 0),
        up: ArrayLike | None = None,
        height: float | None = None,
        near: float | None = None,
        far: float | None = None,
    ) -> Camera:
        """A camera without perspective that sees `height` scene units from top to bottom, or else everything."""
        eye, target, up = _aim(eye, target, up)
        arguments = (eye, target, up, height, near, far)
        options = {"eye": eye, "target": target, "up": up, "height": height, "near": near, "far": far}
        return cls("orthographic", arguments, orthographic=True, **options)

    @classmethod
    def opencv(
        cls,
        K: ArrayLike,
        R: ArrayLike = ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
        t: ArrayLike = (0, 0, 0),
        near: float | None = None,
        far: float | None = None,
    ) -> Camera:
        """From 3x3 intrinsics and the world-to-camera pose: a point X is at `R @ X + t` before the camera.

        +Z is forward, +Y is down, and pixel centres lie on integers. `K` is for the size that is rendered.
        """
        rows = flat("K", K, (3, 3)), flat("R", R, (3, 3)), flat("t", t, (3,), (3, 1), (1, 3))
        arguments = (_nested(rows[0], 3), _nested(rows[1], 3), rows[2], near, far)
        return cls("opencv", arguments, camera=_native.Calibrated.opencv(*rows), near=near, far=far)

    @classmethod
    def opengl(cls, view: ArrayLike, projection: ArrayLike) -> Camera:
        """From a rigid world-to-eye matrix, and a projection such as `glFrustum` or `glOrtho` makes.

        Both are 4x4 and multiply column vectors, so the translation is the last column.
        """
        rows = flat("view", view, (4, 4)), flat("projection", projection, (4, 4))
        return cls("opengl", (_nested(rows[0], 4), _nested(rows[1], 4)), camera=_native.Calibrated.opengl(*rows))

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr(Camera, self._maker), self._arguments

    def __repr__(self) -> str:
        return f"Camera.{self._maker}{self._arguments}"


class Calibration(NamedTuple):
    """The camera that a frame was drawn with, in OpenCV's terms, however it was given or fitted.

    A world point X is at `(x, y, z) = R @ X + t`, and at the pixel `K @ (x / z, y / z, 1)`, or if the camera is
    orthographic, `K @ (x, y, 1)`.
    """

    K: NDArray[np.float64]
    R: NDArray[np.float64]
    t: NDArray[np.float64]
    size: tuple[int, int]
    orthographic: bool
    near: float
    far: float


def _aim(eye: object, target: object, up: object) -> tuple[list[float], list[float], list[float] | None]:
    return flat("eye", eye, (3,)), flat("target", target, (3,)), None if up is None else flat("up", up, (3,))


def _nested(values: list[float], width: int) -> list[list[float]]:
    return [values[start : start + width] for start in range(0, len(values), width)]
