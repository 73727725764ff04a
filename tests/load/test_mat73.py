"""MATLAB's -v7.3 files. Octave cannot write them, so they are laid out here as MATLAB does."""

import itertools
import random
from contextlib import contextmanager, suppress

import h5py
import numpy as np
import pytest
import scipy.sparse

from pyoctave_ml import load
from pyoctave_ml.compat.load.limits import Unreadable
from tests.load.generated import assert_same
from tests.support import run_cli, run_octave

CLASSES = {"float64": "double", "float32": "single", "bool": "logical", "object": "cell"}
CLASSES |= {"complex128": "double", "complex64": "single"}
NAMES = map(str, itertools.count())


@contextmanager
def mat73(path, version=b"7.3"):
    with h5py.File(path, "w", userblock_size=512) as file:
        yield file
    with path.open("r+b") as file:
        file.write((b"MATLAB " + version + b" MAT-file, HDF5 schema").ljust(124) + b"\0\2IM")


def stored(array):
    if array.dtype.kind == "c":
        return array.copy().view([("real", array.real.dtype), ("imag", array.real.dtype)])
    return array.astype("u1") if array.dtype == bool else array


def put_elements(group, name, items):
    hidden = group.file.require_group("#refs#")
    references = [put(hidden, next(NAMES), item).ref for item in items.T.flat]
    data = np.array(references, h5py.ref_dtype).reshape(items.T.shape)
    return group.create_dataset(name, data=data)


def put(group, name, value):
    kind = None
    if isinstance(value, str):
        kind, value = "char", np.frombuffer(value.encode("utf-16-le"), "u2").reshape(1, -1)
        value = value if value.size else value.reshape(0, 0)
    elif isinstance(value, np.ndarray) and value.dtype == "S1":
        kind, value = "char", value.view("u1").astype("u2")
    if isinstance(value, dict):
        kind, node = "struct", group.create_group(name)
        names = np.fromiter((np.array(list(field), "S1") for field in value), object)
        if len(value) > 1:
            node.attrs.create("MATLAB_fields", names, dtype=h5py.vlen_dtype("S1"))
        for field, item in value.items():
            put(node, field, item)
    elif scipy.sparse.issparse(value):
        node = group.create_group(name)
        node.attrs["MATLAB_sparse"], node["jc"] = np.uint64(value.shape[0]), value.indptr
        if value.nnz:
            node["ir"], node["data"] = value.indices, stored(value.data)
    elif not value.size:
        node = group.create_dataset(name, data=np.array(value.shape, "u8"))
        node.attrs["MATLAB_empty"] = np.uint8(1)
    elif value.dtype == object and isinstance(value.flat[0], dict):
        kind, node = "struct", group.create_group(name)
        for field in value.flat[0]:
            items = np.fromiter((item[field] for item in value.flat), object)
            put_elements(node, field, items.reshape(value.shape))
    elif value.dtype == object:
        node = put_elements(group, name, value)
    else:
        node = group.create_dataset(name, data=stored(value.T), compression="gzip")
    node.attrs["MATLAB_class"] = np.bytes_(kind or CLASSES.get(value.dtype.name, value.dtype.name))
    return node


@pytest.fixture(scope="module")
def variables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mat73")
    run_octave(
        """
        X = reshape(1:24, 2, 3, 4); z = [1i 2; 3 Inf]; f = single([1i 2.5]); g = single(pi);
        big = intmax("uint64"); small = int8([-1; 2]); yes = [true false];
        word = "café 😀"; rows = ["ab"; "cd"; "ef"]; none = ""; wide = zeros(0, 3); bare = {};
        c = {1, "a", []; {2, {}}, yes, z}; s.b = 1; s.a.inner = {1, 2};
        many = struct("a", {1, 2, 3; "x", [], {4}}, "b", 5);
        S = sparse([0 1 0; 2 0 0]); Z = 1i * S; B = S > 0; O = sparse(2, 3);
        save -binary all
        """,
        folder,
    )
    return load(folder / "all")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "data.mat"


@pytest.mark.parametrize("version", [b"7.3", b"7.0"])
def test_each_class_comes_back_as_from_other_formats(variables, file, version):
    with mat73(file, version) as root:
        for name, value in variables.items():
            put(root, name, value)
    loaded = load(file)
    assert_same(loaded, dict(sorted(variables.items())))
    assert list(loaded["s"]) == ["b", "a"]


def test_numbers_are_those_that_octave_reads(variables, file):
    with mat73(file) as root:
        for name in "X", "big", "small", "z":
            put(root, name, variables[name])
    run_octave("load data.mat; save -binary again X big small z", file.parent)
    assert_same(load(file), load(file.parent / "again"))


def test_train_reads_it(file):
    with mat73(file) as root:
        put(root, "X", np.array([[1.0, 2], [3, 4], [5, 7]]))
        put(root, "y", np.array([["thé"], ["tea"], ["tea"]], object))
    assert "Classes (2): tea, thé" in run_cli("train", file).stdout


def as_object(root):
    put(root, "a", np.ones((1, 6), "u4")).attrs["MATLAB_class"] = np.bytes_("table")


def inside_itself(root):
    cell = put(root, "a", np.array([["x"]], object))
    cell[0, 0] = cell.ref


def of_size(shape, dtype, kind):
    def write(root):
        root.create_dataset("a", shape, dtype, chunks=True).attrs["MATLAB_class"] = np.bytes_(kind)

    return write


def too_deep(root):
    value = np.ones((1, 1))
    for _ in range(101):
        value = {"a": value}
    put(root, "a", value)


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (as_object, "'a' holds a value of type 'table'"),
        (inside_itself, "two names"),
        (of_size((10**6, 10**6), "f8", "double"), "limit of 4 GiB"),
        (of_size((10**4, 10**4), h5py.ref_dtype, "cell"), "limit of 4 GiB"),
        (too_deep, "limit of 100"),
        (lambda root: root.update(a=h5py.ExternalLink("b", "/")), "is a link"),
    ],
)
def test_refusals(file, write, cause):
    with mat73(file) as root:
        write(root)
    with pytest.raises(ValueError, match=cause):
        load(file)


def test_unset_elements_share_one_empty_matrix(file):
    with mat73(file) as root:
        empty = put(root.create_group("#refs#"), "a", np.empty((0, 0)))
        empty.attrs["MATLAB_class"] = np.bytes_("canonical empty")
        put(root, "c", np.array([["x", "y"]], object))[...] = empty.ref
    assert [item.shape for item in load(file)["c"].flat] == [(0, 0), (0, 0)]


def test_a_deleted_field_and_pages_of_wide_text(file):
    pages = np.array([[[ord("é"), ord("a")], [ord("b"), ord("c")]]], "u2")
    with mat73(file) as root:
        del put(root, "s", {"b": "x", "gone": "y", "a": "z"})["gone"]
        put(root, "pages", pages).attrs["MATLAB_class"] = np.bytes_("char")
    loaded = load(file)
    assert list(loaded["s"].items()) == [("b", "x"), ("a", "z")]
    assert [loaded["pages"][0, :, k].tobytes().decode() for k in (0, 1)] == ["éb", "ac "]


def test_damage_is_a_refusal_and_no_other_error(variables, file):
    with mat73(file) as root:
        for name in "word", "S", "s":
            put(root, name, variables[name])
    data, chance = file.read_bytes(), random.Random(0)
    for size in range(0, len(data), 997):
        file.write_bytes(data[:size])
        with pytest.raises(Unreadable):
            load(file)
    for _ in range(50):
        damaged = bytearray(data)
        damaged[chance.randrange(len(data))] ^= 1
        file.write_bytes(damaged)
        with suppress(Unreadable):
            load(file)
