"""The arrays of a mesh, lines, points or billboards, as the bytes that the native module takes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pellucid import _native
from pellucid._convert import channel_bytes, channels, finite, flat, indices, numbers, packed

if TYPE_CHECKING:
    from numpy.typing import NDArray

_COMMON = {"vertices", "colors", "scalars", "cmap", "clim"}
#: The keywords of each kind that are not scene-file keys.
KEYWORDS = {
    "mesh": _COMMON | {"faces", "face_colors", "face_scalars", "normals", "smooth", "uvs"},
    "lines": _COMMON | {"segments", "segment_colors", "segment_scalars"},
    "points": _COMMON | {"normals"},
    "billboards": _COMMON | {"size", "axis"},
}
_PAINTS = ("colors", "scalars", "face_colors", "face_scalars", "segment_colors", "segment_scalars")


def vertex_bytes(value: object) -> tuple[bytes, bool]:
    """The bytes, and whether they are 64-bit floats."""
    array = numbers("vertices", value, ("N", 3))
    wide = array.dtype != np.float32
    return packed(array, np.float64 if wide else np.float32), wide


def vertex_array(data: bytes, wide: bool) -> NDArray[Any]:
    """The reverse of `vertex_bytes`."""
    return np.frombuffer(data, np.float64 if wide else np.float32).reshape(-1, 3).copy()


class Arrays:
    """One is never changed once it is in a scene: `changed` gives another."""

    vertices = (b"", False)
    indices: bytes | None = None
    normals: bytes | None = None
    smooth = False
    sizes = b""
    axis: list[float] | None = None
    #: Linear colours, and whether each is a face's.
    colors: bytes | None = None
    by_face = False
    uvs: bytes | None = None
    #: The colour map as a texture, if the scalars went into `uvs`.
    palette: _native.Image | None = None

    _own_uvs: bytes | None = None
    #: The keyword that gave the colours or scalars, and how many it gave.
    _paint = ("", 0)
    _scalars: bytes | None = None
    _cmap = _native.colormap("viridis")
    _clim: list[float] | None = None

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.corners = {"mesh": 3, "lines": 2}.get(kind, 1)

    def changed(self, given: dict[str, Any]) -> Arrays:
        """These arrays with some replaced. `None` removes one."""
        new = Arrays(self.kind)
        new.__dict__.update(self.__dict__)
        new._set_shape(given)
        if given.keys() - {"vertices", "normals", "smooth"}:
            new._set_paint(given)
        new._check_paint()
        return new

    def build(self) -> _native.Geometry:
        """What a node draws."""
        return _native.billboards(self) if self.kind == "billboards" else _native.mesh(self)

    def _set_shape(self, given: dict[str, Any]) -> None:
        if "vertices" in given:
            self.vertices = vertex_bytes(given["vertices"])
            if self.kind == "mesh" and self.normals is not None:
                # They belonged to the old shape.
                self.normals, self.smooth = None, True
        if "faces" in given:
            faces = numbers("faces", given["faces"], ("M", "K"))
            if faces.shape[1] < 3:
                raise ValueError(f"faces: expected the shape (M, 3), or more corners, not {faces.shape}")
            self.indices, self.corners = indices("faces", faces), faces.shape[1]
        if "segments" in given:
            pairs = given["segments"]
            self.indices = None if pairs is None else indices("segments", numbers("segments", pairs, ("M", 2)))
        if "normals" in given:
            self.normals = _floats("normals", given["normals"], 3)
        if "smooth" in given:
            self.smooth = bool(given["smooth"])
        if "size" in given:
            sizes = finite("size", given["size"], ("N",), ("N", 2), ())
            if (sizes < 0).any():
                raise ValueError("size: must be 0 or more")
            self.sizes = packed(sizes if sizes.ndim == 2 else sizes.repeat(2), np.float32)
        if "axis" in given:
            self.axis = None if given["axis"] is None else flat("axis", given["axis"], (3,))

    def _set_paint(self, given: dict[str, Any]) -> None:
        named = [name for name in _PAINTS if given.get(name) is not None]
        if len(named) > 1:
            raise ValueError(f"{named[0]}: cannot be given together with {named[1]}")
        if named or self._paint[0] in given:
            self._paint, self._scalars, self.colors = ("", 0), None, None
        for name in named:
            if name.endswith("colors"):
                array = channels(name, numbers(name, given[name], ("N", 3), ("N", 4)))
                self.colors = _native.linear_colors(array.tobytes(), array.shape[1], array.dtype == np.uint8)
            else:
                array = numbers(name, given[name], ("N",), ("N", 1))
                self._scalars = packed(array, np.float64)
            self._paint = (name, len(array))
        if "uvs" in given:
            self._own_uvs = _floats("uvs", given["uvs"], 2)
        if "cmap" in given:
            self._cmap = _colormap(given["cmap"])
        if "clim" in given:
            self._clim = None if given["clim"] is None else flat("clim", given["clim"], (2,))

        self.by_face, self.uvs, self.palette = "_" in self._paint[0], self._own_uvs, None
        if self._scalars is not None and self.kind == "mesh" and not self.by_face and self.uvs is None:
            self.colors = None
            self.uvs, self.palette = _native.scalar_uvs(self._scalars, self._cmap, self._clim)
        elif self._scalars is not None:
            self.colors = _native.scalar_colors(self._scalars, self._cmap, self._clim)

    def _check_paint(self) -> None:
        name, given = self._paint
        data, wide = self.vertices
        count, things = len(data) // (24 if wide else 12), "vertices"
        if self.by_face:
            count = max(count - 1, 0) if self.indices is None else len(self.indices) // (4 * self.corners)
            things = name.partition("_")[0] + "s"
        if name and given != count:
            raise ValueError(f"{name}: expected one for each of the {count} {things}, not {given}")


def _floats(name: str, value: object, columns: int) -> bytes | None:
    return None if value is None else packed(finite(name, value, ("N", columns)), np.float32)


def _colormap(cmap: Any) -> bytes:
    if cmap is None or isinstance(cmap, str):
        return _native.colormap(cmap or "viridis")
    table = numbers("cmap", cmap(np.linspace(0, 1, 256)) if callable(cmap) else cmap, ("N", 3), ("N", 4))
    if len(table) < 2:
        raise ValueError("cmap: expected two or more colours")
    stops = np.full((len(table), 4), 255, np.uint8)
    stops[:, : table.shape[1]] = np.frombuffer(channel_bytes("cmap", table), np.uint8).reshape(table.shape)
    return stops.tobytes()
