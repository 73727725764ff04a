"""HDF5 as MATLAB lays it out: `save -v7.3`. Attributes give each value's class.

Octave ignores them, so it gives text as numbers and skips cells. Here a value comes back as it
does from `save -v7`.
"""

import io
import math
from typing import Any

import h5py
import numpy as np

from pyoctave_ml.compat.load import values
from pyoctave_ml.compat.load.hdf5 import Nodes
from pyoctave_ml.compat.load.limits import Allowance, deeper, not_data, require
from pyoctave_ml.compat.load.values import Array

_INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
_DTYPES = {name: name for name in _INTEGERS} | {
    "double": "float64",
    "single": "float32",
    "logical": "bool",
    "char": "uint16",
    "cell": "object",
    "struct": "object",
    "canonical empty": "float64",  # The one [] that all unset elements refer to.
}
# They hold the elements of cells, and the insides of objects.
_NOT_VARIABLES = {"#refs#", "#subsystem#"}


def read(data: bytes, allowance: Allowance) -> dict[str, Any]:
    """Return the file's variables."""
    with h5py.File(io.BytesIO(data)) as file:
        nodes = Nodes(allowance)
        return {
            name: _Variable(name, nodes).value(nodes.child(file, name), 0)
            for name in file
            if name not in _NOT_VARIABLES
        }


class _Variable:
    def __init__(self, name: str, nodes: Nodes) -> None:
        self.name, self.nodes, self.allowance = name, nodes, nodes.allowance

    def value(self, node: Any, depth: int) -> Any:
        kind = _class_of(node)
        require(kind, f"a part of {self.name!r} has no class")
        if kind not in _DTYPES:
            raise not_data(self.name, kind)
        dtype = np.dtype(_DTYPES[kind])
        if node.attrs.get("MATLAB_empty"):
            shape = values.shape_of(self.nodes.array(node).flat)
            require(math.prod(shape) == 0, "impossible dimensions")
            array = np.empty(shape, dtype)
        elif "MATLAB_sparse" in node.attrs:
            return self.sparse(node, dtype)
        elif kind == "struct":
            return self.struct(node, deeper(depth))
        elif kind == "cell":
            return self.cell(node, deeper(depth))
        else:
            array = self.numbers(node, dtype)
        return values.wide_chars(array) if kind == "char" else array

    def numbers(self, dataset: h5py.Dataset, dtype: np.dtype[Any]) -> Array:
        array = self.nodes.array(dataset)
        if array.dtype.kind == "c":
            return array
        self.allowance.spend(array.size * max(dtype.itemsize - array.itemsize, 0))
        return array.astype(dtype, copy=False)

    def sparse(self, group: h5py.Group, dtype: np.dtype[Any]) -> Any:
        def part(name: str, dtype: np.dtype[Any]) -> Array:
            if name not in group:  # A matrix of zeros has only the starts of its columns.
                return np.empty(0, dtype)
            return self.numbers(self.nodes.child(group, name), dtype).ravel()

        rows, starts = (part(name, np.dtype(np.int64)) for name in ("ir", "jc"))
        shape = values.shape_of((np.ravel(group.attrs["MATLAB_sparse"])[0], len(starts) - 1))
        return values.sparse(part("data", dtype), rows, starts, shape)

    def cell(self, dataset: h5py.Dataset, depth: int) -> Array:
        references = self.nodes.references(dataset)
        file, items = dataset.file, []
        for reference in references.ravel(order="F"):
            node = file[reference]
            if not node.attrs.get("MATLAB_empty"):
                self.nodes.visit(node)
            items.append(self.value(node, depth))
        return values.cell(items, references.shape)

    def struct(self, group: h5py.Group, depth: int) -> Any:
        # The list of fields keeps their order. It may be absent, or name one that was deleted.
        listed = (values.text(name.tobytes()) for name in group.attrs.get("MATLAB_fields", ()))
        names = dict.fromkeys([*(name for name in listed if name in group), *group])
        members = {name: self.nodes.child(group, name) for name in names}
        if all(map(_class_of, members.values())):
            return {name: self.value(node, depth) for name, node in members.items()}
        # In an array of structs, each field is a cell with no class.
        fields = {name: self.cell(node, depth) for name, node in members.items()}
        return values.struct(fields, next(iter(fields.values())).shape, self.allowance)


def _class_of(node: h5py.HLObject) -> str:
    kind = node.attrs.get("MATLAB_class", "")
    return values.text(kind) if isinstance(kind, bytes) else str(kind)
