"""HDF5 as Octave lays it out: `save -hdf5`. Each variable is a group with a type and a value."""

import io
import math
from typing import Any

import h5py
import numpy as np

from pyoctave_ml.compat.load import values
from pyoctave_ml.compat.load.limits import CUT_OFF, Allowance, Unreadable, deeper, require
from pyoctave_ml.compat.load.values import Array

# About what a reference and the smallest array take in Python.
_ELEMENT_BYTES = 256


def read(data: bytes, allowance: Allowance) -> dict[str, Any]:
    """Return the file's variables."""
    with h5py.File(io.BytesIO(data)) as file:
        return _Reader(allowance).members(file, 0)


class Nodes:
    """Access to groups and datasets that stays within the file and its allowance."""

    def __init__(self, allowance: Allowance) -> None:
        self.allowance = allowance
        self.seen: set[int] = set()

    def child(self, group: h5py.Group, name: str) -> Any:
        """Links may lead to other files, or round in circles. Octave and MATLAB write none."""
        if not isinstance(group.get(name, getlink=True), h5py.HardLink | None):
            raise Unreadable(f"{name!r} is a link, which load does not follow")
        return self.visit(group[name])

    def visit(self, node: Any) -> Any:
        require(hash(node) not in self.seen, "a value is stored under two names")
        self.seen.add(hash(node))
        return node

    def array(self, dataset: h5py.Dataset) -> Array:
        # Finding a node's name may search the whole file, so only a refusal asks for it.
        # Converting a damaged type, the HDF5 library can write outside its buffer.
        dtype = dataset.dtype
        if dtype.kind != "S":
            usual = None if dtype.hasobject else h5py.h5t.py_create(dtype, logical=True)
            if usual is None or dataset.id.get_type() != usual:
                raise Unreadable(f"{CUT_OFF} ({dataset.name} is of an unknown type)")
        array = self._contents(dataset, dtype.itemsize)
        if array.dtype.names == ("real", "imag"):
            return values.complex_from(array["real"], array["imag"])
        return array

    def references(self, dataset: h5py.Dataset) -> Array:
        require(dataset.id.get_type() == h5py.h5t.STD_REF_OBJ, "a cell of an unknown type")
        return self._contents(dataset, _ELEMENT_BYTES)

    def _contents(self, dataset: h5py.Dataset, bytes_each: int) -> Array:
        if dataset.external or dataset.is_virtual:
            raise Unreadable(f"{dataset.name} is kept in another file, which load does not open")
        self.allowance.spend(math.prod(dataset.shape) * bytes_each)
        contents: Array = np.atleast_2d(dataset[()]).T
        return contents


class _Reader(Nodes):
    outermost = ""

    def members(self, group: h5py.Group, depth: int) -> dict[str, Any]:
        members = {}
        for name in group:
            if depth == 0:
                self.outermost = name
            members[name] = self.variable(self.child(group, name), depth)
        return members

    def variable(self, node: h5py.Group | h5py.Dataset, depth: int) -> Any:
        # Like Octave, take other programs' datasets for matrices and their groups for structs.
        if isinstance(node, h5py.Dataset):
            array = self.array(node)
            if array.dtype.kind not in "biufc":
                raise Unreadable(f"{node.name} is not numeric, and Octave did not save it")
            return array
        if "OCTAVE_NEW_FORMAT" not in node.attrs:
            return self.members(node, deeper(depth))
        type_name = values.text(self.array(self.child(node, "type")).item())
        form, dtype = values.parse_type(self.outermost, type_name)
        value = self.child(node, "value")
        if "OCTAVE_EMPTY_MATRIX" in node.attrs:
            return self.empty(form, dtype, values.shape_of(self.array(value).flat))
        return self.value(form, dtype, value, depth)

    def value(self, form: str, dtype: np.dtype[Any], node: Any, depth: int) -> Any:
        match form:
            case "string":
                return values.chars(self.array(node))
            case "range":
                base, limit, step = self.array(node).item()
                return values.range_row(base, limit, step, self.allowance)
            case "sparse":
                entries, rows, starts, height, width = (
                    self.array(self.child(node, name)).ravel()
                    for name in ("data", "ridx", "cidx", "nr", "nc")
                )
                shape = values.shape_of((*height, *width))
                return values.sparse(entries.astype(dtype), rows, starts, shape)
            case "cell":
                items = self.members(node, deeper(depth))
                shape = values.shape_of(items.pop("dims").ravel()[::-1])
                in_order = sorted(items, key=lambda name: int(name[1:]))
                return values.cell([items[name] for name in in_order], shape)
            case "struct":
                fields = self.members(node, deeper(depth))
                shape = np.shape(next(iter(fields.values()))) if fields else (1, 1)
                return values.struct(fields, shape, self.allowance)
            case "scalar struct":
                return self.members(node, deeper(depth))
            case _:
                if dtype == np.complex64 and node.dtype.itemsize != dtype.itemsize:
                    raise Unreadable(
                        f"Octave lost the imaginary part of {self.outermost!r}, a complex single, "
                        "when it wrote HDF5: save it with -binary"
                    )
                return self.array(node).astype(dtype, copy=False)

    def empty(self, form: str, dtype: np.dtype[Any], shape: values.Shape) -> Any:
        require(math.prod(shape) == 0, "impossible dimensions")
        array = np.empty(shape, object if form == "cell" else dtype)
        if form == "sparse":
            nowhere = np.empty(0)
            return values.sparse_from_triplets(
                array.ravel(), nowhere, nowhere, shape, self.allowance
            )
        return values.chars(array) if form == "string" else array
