"""Code, damage and absurd sizes are refused, with the cause."""

import gzip
import random
import struct
from contextlib import suppress

import h5py
import numpy as np
import pytest

from pyoctave_ml import load
from pyoctave_ml.compat.load import limits
from tests.load.generated import assert_same
from tests.support import run_octave

FORMATS = ["text", "binary", "v4", "v6", "v7", "hdf5", "zip"]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("refusals")
    run_octave(
        """
        warning("off", "all");
        mkdir("@thing"); id = fopen("@thing/thing.m", "w");
        fputs(id, "function t = thing(), t = class(struct('a', 1), 'thing'); end"); fclose(id);
        rehash(); object = thing(); handle = {1, @(x) x + 1}; z = single(1i);
        for f = {"text", "binary", "hdf5"}, save(["-" f{1}], ["handle." f{1}], "handle"); end
        for f = {"text", "binary", "hdf5", "v7"}, save(["-" f{1}], ["object." f{1}], "object"); end
        v = {magic(3), "ab", sparse([1 0; 2 3]), struct("a", {1, int8(2)}), 1:3, eye(2), pi};
        for f = {"text", "binary", "v6", "v7", "hdf5", "zip"}, save(["-" f{1}], f{1}, "v"); end
        v = sparse(magic(3)); save -v4 v4 v
        v = {1}; save -v4 cell.v4 v z
        save -hdf5 single.hdf5 z
        v = 1; for k = 1:100, v = {v}; end; too_deep = {v};
        for f = {"text", "binary", "v6", "hdf5"}
          save(["-" f{1}], ["deep." f{1}], "v"); save(["-" f{1}], ["deeper." f{1}], "too_deep");
        end
        """,
        folder,
    )
    return folder


@pytest.fixture
def load_bytes(tmp_path):
    def write_and_load(data):
        (tmp_path / "file").write_bytes(data)
        return load(tmp_path / "file")

    return write_and_load


@pytest.mark.parametrize("name", ["handle", "object"])
def test_code_is_refused_by_name(saved, name):
    files = list(saved.glob(f"{name}.*"))
    assert len(files) >= 3
    for file in files:
        with pytest.raises(ValueError, match=f"^load: .*'{name}' holds .* handles and objects"):
            load(file)


def test_what_octave_itself_writes_wrongly(saved):
    with pytest.raises(ValueError, match="cut off or damaged"):
        load(saved / "cell.v4")
    with pytest.raises(ValueError, match="lost the imaginary part of 'z'"):
        load(saved / "single.hdf5")


@pytest.mark.parametrize("name", FORMATS)
def test_a_cut_file_is_never_taken_for_a_smaller_value(saved, load_bytes, name):
    data, whole = (saved / name).read_bytes(), load(saved / name)
    for size in range(0, len(data), 1 + len(data) // 400):
        if data[size:].strip():
            with pytest.raises(ValueError, match=r"^load: "):
                load_bytes(data[:size])
        else:
            with suppress(limits.Unreadable):
                assert_same(load_bytes(data[:size]), whole)


@pytest.mark.parametrize("name", FORMATS)
def test_damage_is_a_refusal_and_no_other_error(saved, load_bytes, name):
    data, chance, refusals = (saved / name).read_bytes(), random.Random(0), 0
    for _ in range(100):
        damaged = bytearray(data)
        damaged[chance.randrange(len(data))] = chance.choice(b"\0\1\xff\x7f9-")
        try:
            load_bytes(damaged)
        except limits.Unreadable:
            refusals += 1
    assert refusals


def test_a_damaged_hdf5_type_is_not_converted(saved, load_bytes):
    bias_of_doubles = b"\x34\xff\3\0\0"
    damaged = (saved / "hdf5").read_bytes().replace(bias_of_doubles, b"\x34\x39\3\0\0")
    with pytest.raises(ValueError, match="unknown type"):
        load_bytes(damaged)


def text(type_name, body):
    return f"# name: a\n# type: {type_name}\n{body}\n".encode()


def binary(type_name, *integers):
    head = struct.pack(f"<icib B i{len(type_name)}s", 1, b"a", 0, 0, 255, len(type_name), type_name)
    return b"Octave-1-L\0" + head + struct.pack(f"<{len(integers)}i", *integers)


def mat5(kind, *more):
    words = (14, 99, 6, 8, kind, 0, 5, 8, HUGE, HUGE, 0x10001, ord("a"), *more)
    return bytes(124) + b"\0\1IM" + struct.pack(f"<{len(words)}i", *words)


HUGE = 2**31 - 1
SIZE = f"# rows: {HUGE}\n# columns: {HUGE}"
ABSURD = {
    "text matrix": text("matrix", SIZE + "\n1"),
    "text cell": text("cell", SIZE),
    "text sparse": text("sparse matrix", "# nnz: 0\n" + SIZE),
    "text string": text("string", f"# elements: {HUGE}\n# length: {HUGE}"),
    "text struct": text("struct", f"# ndims: 2\n{HUGE} 1\n# length: 0"),
    "text range": text("range", "# base, limit, increment\n1 1e15 1"),
    "endless range": text("range", "# base, limit, increment\n1 Inf 1"),
    "text diagonal": text("diagonal matrix", "# rows: 1\n# columns: 9999999999\n1"),
    "binary matrix": binary(b"matrix", -2, HUGE, HUGE, 7),
    "binary cell": binary(b"cell", -2, HUGE, HUGE),
    "binary dimensions": binary(b"matrix", -HUGE),
    "binary sparse index": binary(b"sparse bool matrix", -2, 1, 1, 1, 0, 1, 99, 1),
    "v4": struct.pack("<5i2s", 0, HUGE, HUGE, 0, 2, b"a"),
    "v6 matrix": mat5(6, 9, 0),
    "v6 cell": mat5(1),
    "v6 struct": mat5(2, 0x40005, 64, 1, 0),
}


@pytest.mark.parametrize("name", ABSURD)
def test_absurd_sizes(load_bytes, name):
    with pytest.raises(ValueError, match=r"cut off or damaged|limit of 4 GiB"):
        load_bytes(ABSURD[name])


def test_the_limit_covers_unpacking_and_the_sum_of_values(load_bytes, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10_000)
    one_range = text("range", "1 1000 1")
    assert load_bytes(one_range)["a"].size == 1000
    for data in (one_range * 2, gzip.compress(b"1\n" * 6000), b"1\n" * 6000):
        with pytest.raises(ValueError, match="more than the limit"):
            load_bytes(data)


@pytest.mark.parametrize("name", ["text", "binary", "v6", "hdf5"])
def test_nesting(saved, name):
    assert load(saved / f"deep.{name}")["v"].shape == (1, 1)
    with pytest.raises(ValueError, match="deeper than the limit of 100"):
        load(saved / f"deeper.{name}")


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda file: file.create_dataset("a", (10**6, 10**6), "f8", chunks=True), "limit"),
        (lambda file: file.create_dataset("a", (1,), "u1", external=[("b", 0, 1)]), "another file"),
        (lambda file: file.update(a=h5py.ExternalLink("b", "/")), "is a link"),
        (lambda file: file.update(a=file), "two names"),
    ],
)
def test_hdf5_stays_within_the_file(tmp_path, write, cause):
    with h5py.File(tmp_path / "file", "w") as file:
        file["plain"] = np.arange(6.0).reshape(2, 3)
    assert load(tmp_path / "file")["plain"].shape == (3, 2)
    with h5py.File(tmp_path / "file", "a") as file:
        write(file)
    with pytest.raises(ValueError, match=cause):
        load(tmp_path / "file")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no data"),
        (b"MATLAB 7.3 MAT-file", "cut off"),
        (b"PK\3\4", "spreadsheet"),
        ("1,2".encode("utf-16"), "UTF-8"),
    ],
)
def test_other_files(load_bytes, data, cause):
    with pytest.raises(ValueError, match=cause):
        load_bytes(data)


def test_a_missing_file(tmp_path):
    with pytest.raises(FileNotFoundError):
        load(tmp_path / "missing")
