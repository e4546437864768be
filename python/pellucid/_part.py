"""A handle on one thing in a scene."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from pellucid._arrays import KEYWORDS, Arrays, vertex_array, vertex_bytes
from pellucid._convert import finite, flat, owned_keys, packed

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

    from pellucid import _native
    from pellucid._scene import Scene

_PLACE_KEYS = ("position", "rotation", "scale")
#: Lines and points are not shaded, so white ones would be lost on the pale background.
_SLATE = "#657389"


class State:
    """All that has been said about a node, from which an unpickled scene makes it again."""

    #: What it was added as, or "loaded".
    kind = "loaded"
    parent: int | None = None
    model: _native.Model | None = None
    arrays: Arrays | None = None
    #: The vertices that replace those of a shape or a loaded mesh.
    moved: tuple[bytes, bool] | None = None
    matrix: list[float] | None = None
    instances: bytes | None = None
    hidden = False

    def __init__(self) -> None:
        self.keys: dict[str, Any] = {}


def native_keys(keys: dict[str, Any], arrays: Arrays | None, parent: int | None) -> dict[str, Any]:
    """The keys, with the texture that a mesh's scalars are looked up in, or a colour for lines that have none."""
    if arrays and arrays.kind in ("lines", "points") and arrays.colors is None and parent is None:
        return {**keys, "color": _SLATE if keys.get("color") is None else keys["color"]}
    if arrays is None or arrays.palette is None:
        return keys
    if keys.get("texture") is not None:
        raise ValueError("texture: a mesh needs uvs to show a texture")
    return {**keys, "texture": {"path": arrays.palette, "wrap": "clamp-to-edge", "min_filter": "linear"}}


def _key(name: str, doc: str) -> Any:
    return property(lambda part: part._state.keys.get(name), lambda part, value: part.update(**{name: value}), doc=doc)


class Part:
    """A mesh, shape, model, group, light or emitter in a scene. A change shows in the next render."""

    __slots__ = ("_node", "_scene")

    def __init__(self, scene: Scene, node: int) -> None:
        self._scene, self._node = scene, node

    @property
    def id(self) -> int:
        """What the `id` output and the layers show for it. It is above 0 and never changes."""
        return self._node + 1

    @property
    def ids(self) -> list[int]:
        """Its id and those of all under it. `np.isin(frame.id, part.ids)` is the mask of a whole model."""
        nodes = [self._node]
        for node in nodes:
            nodes.extend(self._scene._native.children(node))
        return sorted(node + 1 for node in nodes)

    @property
    def name(self) -> str:
        """Its name, or else its nearest named ancestor's."""
        return self._scene._native.name(self._node)

    @property
    def parent(self) -> Part | None:
        """The part that it moves with."""
        node = self._scene._native.parent(self._node)
        return None if node is None else Part(self._scene, node)

    @property
    def children(self) -> list[Part]:
        """The parts directly under it."""
        return [Part(self._scene, node) for node in self._scene._native.children(self._node)]

    color = _key("color", "The `color` key, or `None` if it has not been given.")
    opacity = _key("opacity", "The `opacity` key, or `None` if it has not been given.")
    position = _key("position", "The `position` key, or `None` if it has not been given.")

    @property
    def visible(self) -> bool:
        """Whether it is shown. Hiding it hides all under it too."""
        return not self._state.hidden

    @visible.setter
    def visible(self, visible: bool) -> None:
        self._scene._native.set_hidden(self._node, not visible)
        self._state.hidden = not visible

    @property
    def transform(self) -> NDArray[np.float64]:
        """A copy of the 4x4 matrix from its space to its parent's. Setting it replaces position, rotation and scale."""
        return np.array(self._scene._native.matrix(self._node)).reshape(4, 4)

    @transform.setter
    def transform(self, matrix: ArrayLike) -> None:
        self._set_matrix(matrix_rows(matrix))

    @property
    def instances(self) -> NDArray[np.float64] | None:
        """The (N, 4, 4) transforms within it, if set. Its own geometry is drawn once for each, with the one id."""
        data = self._state.instances
        return None if data is None else np.frombuffer(data).reshape(-1, 4, 4).copy()

    @instances.setter
    def instances(self, matrices: ArrayLike | None) -> None:
        self._set_instances(instance_bytes(matrices))

    @property
    def vertices(self) -> NDArray[np.floating[Any]]:
        """A copy of its own (N, 3) vertices. Setting them keeps its faces and colours, and renews smooth normals."""
        state = self._state
        given = state.moved if state.arrays is None else state.arrays.vertices
        return vertex_array(*given or (self._scene._native.vertices(self._node), False))

    @vertices.setter
    def vertices(self, vertices: ArrayLike) -> None:
        self.update(vertices=vertices)

    def update(self, **keys: Any) -> Part:
        """Changes any of the arrays and keys that it could have been added with. `None` removes one.

        A loaded part takes `vertices`, `transform` and the place and look keys. A `transform` of `None` is the
        identity. After an error nothing has changed.
        """
        state, native = self._state, self._scene._native
        matrix = None
        if "transform" in keys:
            transform = keys.pop("transform")
            matrix = matrix_rows(np.eye(4) if transform is None else transform)
        instances = [instance_bytes(keys.pop("instances"))] if "instances" in keys else []
        restyles = keys.keys() - {"vertices"}
        arrays, moved, geometry = state.arrays, state.moved, None
        if arrays is not None and (given := {name: keys.pop(name) for name in KEYWORDS[state.kind] & keys.keys()}):
            arrays = arrays.changed(given)
            geometry = arrays.build()
        elif "vertices" in keys:
            moved = vertex_bytes(keys.pop("vertices"))
            geometry = native.moved(self._node, moved)
        check_place(keys, matrix)

        if restyles:
            keys = {**state.keys, **owned_keys(keys)}
            native.set(self._node, state.kind, native_keys(keys, arrays, state.parent), geometry)
            state.keys = keys
        elif geometry is not None:
            native.set_geometry(self._node, geometry)
        state.arrays, state.moved = arrays, moved
        if matrix is not None:
            self._set_matrix(matrix)
        for data in instances:
            self._set_instances(data)
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Part) and self._scene is other._scene and self._node == other._node

    def __hash__(self) -> int:
        return hash((id(self._scene), self._node))

    def __repr__(self) -> str:
        return f"<pellucid.Part {self.id}: {self.name!r}>"

    @property
    def _state(self) -> State:
        states = self._scene._states
        return states.get(self._node) or states.setdefault(self._node, State())

    def _set_matrix(self, rows: list[float]) -> None:
        self._scene._native.set_matrix(self._node, rows)
        state = self._state
        state.matrix, state.keys = rows, {key: value for key, value in state.keys.items() if key not in _PLACE_KEYS}

    def _set_instances(self, data: bytes | None) -> None:
        self._scene._native.set_instances(self._node, data)
        self._state.instances = data


def check_place(keys: dict[str, Any], matrix: list[float] | None) -> None:
    """Refuses keys that a transform would undo at once."""
    for key in _PLACE_KEYS if matrix else ():
        if keys.get(key) is not None:
            raise ValueError(f"transform: cannot be given together with {key}")


def matrix_rows(matrix: object) -> list[float]:
    """A transform's sixteen numbers."""
    rows = flat("transform", matrix, (4, 4), (3, 4))
    if any(abs(found - wanted) > 1e-6 for found, wanted in zip(rows[12:], (0, 0, 0, 1), strict=False)):
        raise ValueError("transform: the last row must be 0, 0, 0, 1; it may be transposed")
    return [*rows[:12], 0, 0, 0, 1]


def instance_bytes(matrices: object) -> bytes | None:
    """Transforms as 64-bit floats."""
    if matrices is None:
        return None
    array = finite("instances", matrices, ("N", 4, 4))
    if not np.allclose(array[:, 3], (0, 0, 0, 1), atol=1e-6):
        raise ValueError("instances: each last row must be 0, 0, 0, 1; they may be transposed")
    return packed(array, np.float64)
