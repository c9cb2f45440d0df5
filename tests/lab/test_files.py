import io
import json
import os
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ai import catalog
from ai.lab import files
from ai.lab.errors import UserError
from ai.lab.output import write_table
from ai.lab.run import Run
from ai.sevens.td.learner import SEVENS


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    run, path = Run.begin(SEVENS), tmp_path_factory.mktemp("files") / "run.glassbox"
    run.seek(5)
    run.measure(5)
    files.save(run, path)
    return path


def altered(path, name, change):
    """A copy of a saved run with one member changed."""
    copy = path.with_name("altered.glassbox")
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(copy, "w") as new:
        for member in old.namelist():
            content = old.read(member)
            new.writestr(member, change(content) if member == name else content)
    return copy


def npy(array):
    content = io.BytesIO()
    np.save(content, array)
    return content.getvalue()


def opens_whole_or_is_refused(path):
    try:
        run = catalog.open_run(path)
    except UserError as error:
        assert path.name in str(error)
    else:
        assert run.seek(run.rounds + 1).round == run.rounds


@given(st.data())
def test_cut_or_scrambled_bytes(saved, data):
    content = bytearray(saved.read_bytes())
    place = data.draw(st.integers(0, len(content) - 1))
    content[place:] = data.draw(
        st.sampled_from([b"", bytes([255 - content[place]]) + content[place + 1 :]])
    )
    path = saved.with_name("broken.glassbox")
    path.write_bytes(content)
    opens_whole_or_is_refused(path)


@pytest.mark.parametrize("value", [None, -1, 0, 1.5, "x", [], [3], {}, {"1": 2}, 10**30, True])
def test_any_key_of_the_manifest_altered(saved, value):
    for key in json.loads(zipfile.ZipFile(saved).read("run.json")):
        path = altered(
            saved, "run.json", lambda t, key=key: json.dumps({**json.loads(t), key: value})
        )
        opens_whole_or_is_refused(path)


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.full((109, 1), np.nan, np.float32), "not finite"),
        (np.zeros((5, 1), np.float32), "wrong shape"),
        (np.zeros((109, 1), np.int64), "holds int64"),
        (np.array([print], object), "damaged"),
    ],
)
def test_bad_arrays_are_refused(saved, array, message):
    with pytest.raises(UserError, match=message):
        catalog.open_run(altered(saved, "5/weights.npy", lambda _: npy(array)))


def test_a_newer_format_and_a_huge_archive_are_refused(saved, monkeypatch):
    newer = altered(saved, "run.json", lambda text: text.replace(b'"format": 1', b'"format": 99'))
    with pytest.raises(UserError, match="newer Glassbox"):
        catalog.open_run(newer)
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(UserError, match="limit"):
        catalog.open_run(saved)


def test_a_full_disk_leaves_the_old_file_whole(saved, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "old.glassbox"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UserError, match="No space left"):
        files.save(catalog.open_run(saved), path)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(path.name, "old")]


def test_text_in_a_table_is_never_a_formula(tmp_path):
    write_table(tmp_path / "t.csv", [["=1+1", "+a", "-b", "@c", "d", -1.5]])
    assert (tmp_path / "t.csv").read_text("utf-8-sig").strip() == "'=1+1,'+a,'-b,'@c,d,-1.5"
