import os
from pathlib import Path

import pytest

from ratecard_pipeline.store.atomic_write import commit, locked

OLD = {"a.json": b"old a", "sub/b.json": b"old b", "gone.json": b"old"}
NEW = {"a.json": b"new a", "sub/b.json": b"new b", "gone.json": None}


def content(folder):
    with locked(folder):
        found = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
        return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


@pytest.fixture
def folders(tmp_path):
    both = [tmp_path / "store", tmp_path / "out"]
    for folder in both:
        with locked(folder):
            commit({folder: OLD})
    return both


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("step", range(1, 13))
def test_a_writer_killed_at_any_step_leaves_each_folder_all_old_or_all_new(folders, step):
    if not (child := os.fork()):
        steps = iter(range(1, 99))

        def dying(real):
            return lambda *args: os._exit(9) if next(steps) == step else real(*args)

        try:
            os.fsync = dying(os.fsync)
            Path.rename, Path.replace = dying(Path.rename), dying(Path.replace)
            commit(dict.fromkeys(folders, NEW))
        finally:
            os._exit(0)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9
    for folder in folders:
        assert (folder / "a.json").read_bytes() in (b"old a", b"new a")
        assert content(folder) in (OLD, {"a.json": b"new a", "sub/b.json": b"new b"})


def test_a_disk_that_fills_while_the_output_is_written_changes_neither_folder(folders, monkeypatch):
    room = iter([True] * 4)

    def fsync(descriptor):
        if not next(room, False):
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(OSError, match="No space"):
        commit(dict.fromkeys(folders, NEW))
    assert not any(list(folder.glob(".staging")) for folder in folders)
    assert [content(folder) for folder in folders] == [OLD, OLD]
