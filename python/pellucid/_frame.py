"""What a render gives."""

from __future__ import annotations

import io
import os
from typing import TYPE_CHECKING, Any

import numpy as np

from pellucid import _native
from pellucid._camera import Calibration

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from pellucid._convert import Path
    from pellucid._part import Part


class Layers:
    """Every surface along the centre of each pixel, nearest first, hidden ones too.

    `depth`, `id`, `color` and `alpha` have one element for each layer. The pixel in `row` and `column` has those
    from `offsets[k]` up to `offsets[k + 1]`, where `k = row * width + column`; `layers[row, column]` is that slice.
    """

    def __init__(self, arrays: dict[str, NDArray[Any]], shape: tuple[int, int]) -> None:
        #: The picture's height and width.
        self.shape = shape
        self.offsets: NDArray[np.int64] = arrays["layer_offsets"]
        #: Distance along the view axis.
        self.depth: NDArray[np.float32] = arrays["layer_depth"]
        self.id: NDArray[np.uint32] = arrays["layer_id"]
        #: Shaded, in linear light, and not multiplied by alpha.
        self.color: NDArray[np.float32] = arrays["layer_color"]
        self.alpha: NDArray[np.float32] = arrays["layer_alpha"]

    def __len__(self) -> int:
        return len(self.depth)

    def __getitem__(self, pixel: tuple[int, int]) -> slice:
        row, column = pixel
        place = range(self.shape[0])[row] * self.shape[1] + range(self.shape[1])[column]
        return slice(int(self.offsets[place]), int(self.offsets[place + 1]))

    @property
    def counts(self) -> NDArray[np.int64]:
        """The number of layers at each pixel, as (H, W)."""
        return np.diff(self.offsets).reshape(self.shape)

    @property
    def pixel(self) -> NDArray[np.int64]:
        """For each layer, its pixel as `row * width + column`."""
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))

    def mask(self, part: Part | int) -> NDArray[np.bool_]:
        """Where a part, or an id, lies whether or not others hide it: its amodal mask, as (H, W)."""
        mask = np.zeros(self.shape, bool)
        ids = [part] if isinstance(part, int | np.integer) else part.ids
        mask.flat[self.pixel[np.isin(self.id, ids)]] = True
        return mask

    def __repr__(self) -> str:
        return f"<pellucid.Layers: {len(self)} in {self.shape[1]}x{self.shape[0]} pixels>"


class Frame:
    """The outputs of one picture. Row 0 is the top. The arrays are the caller's own, and no later call touches them."""

    __slots__ = ("_arrays", "_camera", "_seconds")

    def __init__(self, drawn: _native.Drawn, seconds: float = 0.0) -> None:
        arrays, self._camera = drawn
        self._arrays: dict[str, NDArray[Any]] = {name: np.asarray(memory) for name, memory in arrays}
        self._seconds = seconds

    @property
    def color(self) -> NDArray[np.uint8]:
        """(H, W, 4): sRGB with straight alpha."""
        return self._output("color")

    @property
    def linear(self) -> NDArray[np.float32]:
        """(H, W, 4): the same as floats, in linear light, which may be above 1."""
        return self._output("linear")

    @property
    def depth(self) -> NDArray[np.float32]:
        """(H, W): the nearest surface's distance along the view axis in scene units; 0 where nothing is hit."""
        return self._output("depth")

    @property
    def normal(self) -> NDArray[np.float32]:
        """(H, W, 3): its unit normal in world space, on the side that is seen; zeros where nothing is hit."""
        return self._output("normal")

    @property
    def id(self) -> NDArray[np.uint32]:
        """(H, W): its `Part.id`; 0 where nothing is hit."""
        return self._output("id")

    @property
    def layers(self) -> Layers:
        """Every surface along each pixel."""
        self._output("layers", "layer_offsets")
        return Layers(self._arrays, self.camera.size[::-1])

    @property
    def camera(self) -> Calibration:
        """The camera that it was drawn with."""
        import json

        fields = json.loads(self._camera)
        matrices = (np.array(fields[name]) for name in "KRt")
        far = float("inf") if fields["far"] is None else fields["far"]
        return Calibration._make([*matrices, tuple(fields["size"]), fields["orthographic"], fields["near"], far])

    def save(self, path: Path) -> None:
        """Writes its colours as PNG, JPEG, WebP or EXR, or all its arrays and its camera as `.npz`.

        EXR takes `linear` if the frame has it. A failure leaves an earlier file whole.
        """
        extension = os.path.splitext(path)[1].lower()
        if extension == ".npz":
            archive, fields = io.BytesIO(), self.camera._asdict()
            fields.update(self._arrays)
            np.savez_compressed(archive, **fields)
            _native.write_file(path, archive.getvalue())
        elif (pixels := self._pixels(extension == ".exr")) is None:
            raise ValueError("path: this frame has no colours, so it can only be saved as .npz")
        else:
            _native.save_picture(path, pixels)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        """Its `color`, so that `plt.imshow(frame)` works."""
        return self.color.astype(dtype or np.uint8, copy=bool(copy))

    def _repr_png_(self) -> bytes | None:
        pixels = self._pixels(False)
        return None if pixels is None else _native.encode_png(pixels)

    def __repr__(self) -> str:
        names = dict.fromkeys("layers" if name.startswith("layer_") else name for name in self._arrays)
        return "<pellucid.Frame: {}x{}, {}>".format(*self.camera.size, ", ".join(names))

    def _output(self, name: str, key: str = "") -> NDArray[Any]:
        try:
            return self._arrays[key or name]
        except KeyError:
            raise AttributeError(f"this frame has no {name}; ask for it with outputs=({name!r}, ...)") from None

    def _pixels(self, floats_first: bool) -> _native.Pixels | None:
        for name in ("linear", "color") if floats_first else ("color", "linear"):
            if name in self._arrays:
                array = self._arrays[name]
                return array.tobytes(), (array.shape[1], array.shape[0]), name == "linear"
        return None
