"""The installer runs for real, on a local channel with one tiny package. CI installs Octave."""

import asyncio
import io
import json
import os
import tarfile
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from filelock import FileLock
from rattler.index import index_fs

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.runtime.octave import install
from pyoctave_ml.runtime.octave.find import Installation, Octave

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the package holds a shell script")


@pytest.fixture
def place(tmp_path, monkeypatch):
    about = {"name": "octave", "version": "10.0", "build": "0", "build_number": 0}
    files = {
        "bin/octave-cli": "#!/bin/sh\necho Octave 10.0\n",
        "info/index.json": json.dumps(about | {"subdir": "noarch"}),
        "info/files": "bin/octave-cli",
    }
    channel = tmp_path / "channel"
    (channel / "noarch").mkdir(parents=True)
    with tarfile.open(channel / "noarch/octave-10.0-0.tar.bz2", "w:bz2") as package:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(text), 0o755
            package.addfile(entry, io.BytesIO(text.encode()))
    asyncio.run(index_fs(channel))
    monkeypatch.setattr(install, "CHANNEL", channel.as_uri())
    monkeypatch.setattr(install, "PACKAGES", ["octave 10.*"])
    monkeypatch.setenv("PYOCTAVE_ML_CACHE", str(tmp_path / "cache"))
    return Installation()


def test_it_installs_once_and_shows_progress(place):
    first, second = [], []
    assert install.install_octave(first.append).version() == "10.0"
    assert install.install_octave(second.append).executable == place.program("octave-cli")
    assert first[-1].strip() == "1 of 1 packages"
    assert second == []


def test_an_interrupted_installation_is_not_used_and_starts_again(place, monkeypatch):
    def interrupt(self):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Octave, "version", interrupt)
        install.install_octave()
    assert (place.programs / "octave-cli").exists()
    assert place.program("octave-cli") is None
    (place.programs / "octave-cli").unlink()
    assert install.install_octave().version() == "10.0"


def test_a_second_installation_waits(place):
    said = []
    place.cache.mkdir()
    with ThreadPoolExecutor() as pool, FileLock(place.cache / "install.lock"):
        second = pool.submit(install.install_octave, said.append)
        while not said and not second.done():
            time.sleep(0.01)
        assert said[0].startswith("Waiting")
        assert not place.prefix.exists()
    assert second.result().executable == place.program("octave-cli")


def test_a_system_without_the_package_gets_the_remedy(place, monkeypatch):
    monkeypatch.setattr(install, "PACKAGES", ["octave 11.*"])
    with pytest.raises(CannotRun, match="its own installer"):
        install.install_octave()


def test_a_failed_download_names_the_cause(place, tmp_path):
    (tmp_path / "channel/noarch/octave-10.0-0.tar.bz2").unlink()
    with pytest.raises(CannotRun, match=r"could not be installed: .*octave-10"):
        install.install_octave()
    assert place.program("octave-cli") is None


def test_a_cache_that_cannot_be_written_is_named(place):
    place.cache.touch()
    with pytest.raises(CannotRun, match="PYOCTAVE_ML_CACHE"):
        install.install_octave()
