"""Checking several functions at once."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from pyoctave_ml.harness import check, record
from pyoctave_ml.harness.discovery import sides
from pyoctave_ml.runtime import lanes
from pyoctave_ml.runtime.lanes import LANE, in_lanes
from pyoctave_ml.runtime.python.loader.reading import read


@pytest.fixture
def at_once(monkeypatch):
    monkeypatch.setattr(lanes, "SECONDS_TO_START", 0.01)


def test_work_overlaps_and_comes_back_in_order(at_once):
    together = threading.Barrier(3, timeout=30)

    def work(item):
        together.wait()
        return item, LANE.get()

    items, used = zip(*in_lanes(work, range(6), 3), strict=True)
    assert items == tuple(range(6)) and set(used) == {0, 1, 2}


def test_short_work_opens_no_second_lane(monkeypatch):
    monkeypatch.setattr(lanes, "SECONDS_TO_START", 1000)
    assert set(in_lanes(lambda item: LANE.get(), range(50), 8)) == {0}


def test_an_error_comes_in_its_turn(at_once):
    results = in_lanes(lambda item: 1 / item, [2, 0, 4], 3)
    assert next(results) == 0.5
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_a_report_is_the_same_on_any_number_of_cores(at_once, monkeypatch, m_file, write):
    for name, body in {"a": "2 * x", "b": "sum (x)", "c": "max (x, 0)", "d": "std (x)"}.items():
        folder = m_file(f"y = {name} (x)", f"y = {body};").parent
    port = write(
        "port.py",
        """
        def a(x): return 2 * x
        def b(x): return x.sum()
        def c(x): return x.clip(0)
        def d(x): return x.std()
        """,
    )

    def report(cores):
        monkeypatch.setattr(sides, "cores", lambda: cores)
        used, order = set(), []
        found = check(
            port,
            folder,
            inputs="x: n x 1, n in 2..6",
            progress=lambda *_: used.add(LANE.get()),
            on_result=lambda result: order.append((result.function, result.verdict)),
        )
        assert len(used) == cores
        assert order == [("a", "agree"), ("b", "agree"), ("c", "agree"), ("d", "differ")]
        return found.to_dict()

    assert report(1) == report(3)


def test_a_recording_is_the_same_on_any_number_of_cores(at_once, monkeypatch, m_file, tmp_path):
    for name in "cab":
        folder = m_file(f"y = {name} (x)", "y = cumsum (x) .** 2;").parent

    def recorded(cores):
        monkeypatch.setattr(sides, "cores", lambda: cores)
        used, file = set(), tmp_path / f"{cores}.rec"
        record(folder, file, inputs="x: n x 1", progress=lambda *_: used.add(LANE.get()))
        assert len(used) == cores
        return file.read_bytes()

    assert recorded(1) == recorded(3)


def test_lanes_may_read_python_at_once(tmp_path):
    """A finaliser lets another thread in while a tree is half built."""
    file = tmp_path / "long.py"
    file.write_text("x = [1 + 2, (3, 4)]\n" * 1000)

    class Litter:
        def __init__(self):
            self.cycle = self

        def __del__(self):
            time.sleep(0.002)

    def read_at(depth):
        if depth:
            return read_at(depth - 1)
        Litter()
        return len(read(file)[0].body)

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(read_at, range(24))) == {1000}


def test_slow_items_start_first_and_still_come_back_in_their_turn(monkeypatch):
    monkeypatch.setattr(lanes, "SECONDS_TO_START", 1000)
    started = []

    def work(item):
        started.append(item)
        return item

    assert list(in_lanes(work, "abcd", 2, slow="db")) == list("abcd")
    assert started == list("dbac")
