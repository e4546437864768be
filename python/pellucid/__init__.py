"""Renders 3D models with every transparent fragment in its exact order, with no GPU or display.

>>> import pellucid
>>> frame = pellucid.load("demo:crossing").render(size=(640, 480), outputs=("color", "depth"))
>>> frame.color.shape, frame.depth.shape
((480, 640, 4), (480, 640))
"""

from __future__ import annotations

from pellucid._native import VERSION

__version__: str = VERSION
__all__ = ["Calibration", "Camera", "Frame", "Layers", "Part", "Scene", "batch", "load", "loads"]

# Type checkers take this name for true, and `typing` takes longer to import than the command takes to draw.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from pellucid._batch import batch
    from pellucid._camera import Calibration, Camera
    from pellucid._frame import Frame, Layers
    from pellucid._part import Part
    from pellucid._scene import Scene, load, loads
else:
    _HOMES = {
        "batch": "_batch",
        "Calibration": "_camera",
        "Camera": "_camera",
        "Frame": "_frame",
        "Layers": "_frame",
        "Part": "_part",
        "Scene": "_scene",
        "load": "_scene",
        "loads": "_scene",
    }

    def __getattr__(name: str) -> object:
        """Imports on first use, so that the command starts without NumPy."""
        if name not in _HOMES:
            raise AttributeError(f"module 'pellucid' has no attribute {name!r}")
        globals()[name] = getattr(__import__(f"pellucid.{_HOMES[name]}", fromlist=[name]), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
