"""Whatever is done to a saved file, it opens and works, or is refused with one message."""

import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ai import catalog
from ai.lab.arena import Snapshot
from ai.lab.errors import UserError
from ai.lessons import lesson as lessons
from tests.lab.test_files import npy

SAVED = Path(__file__).parents[1] / "saved"
ODD_VALUES = [None, True, -1, 0, 1, 3, 0.5, 10**12, float("nan"), "", "x", [], {}]


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write(path, contents):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return path


def with_one_odd_value(value, data):
    """JSON with one value, at any depth, replaced."""
    if isinstance(value, dict | list) and value and data.draw(st.integers(0, 9)):
        key = data.draw(
            st.sampled_from(list(value) if isinstance(value, dict) else range(len(value)))
        )
        value[key] = with_one_odd_value(value[key], data)
        return value
    return data.draw(st.sampled_from(ODD_VALUES))


def with_odd_numbers(array, data):
    if array.ndim and data.draw(st.booleans()):
        return data.draw(st.sampled_from([array[1:], array[::-1], np.r_[array, array], array.T]))
    if array.size:
        odd = np.array(data.draw(st.sampled_from([0, 1, 2, -1, 99, 255, 30_000, 2**31 - 1])))
        array.flat[data.draw(st.integers(0, array.size - 1))] = odd.astype(array.dtype)
    return array


@pytest.mark.parametrize("learner", catalog.learners())
@settings(max_examples=60)
@given(data=st.data())
def test_an_altered_run(learner, tmp_path_factory, data):
    contents = members(SAVED / f"1-{learner}.glassbox")
    name = data.draw(st.sampled_from(["run.json"] * len(contents) + list(contents)))
    if name == "run.json":
        contents[name] = json.dumps(with_one_odd_value(json.loads(contents[name]), data))
    else:
        contents[name] = npy(with_odd_numbers(np.load(io.BytesIO(contents[name])), data))
    try:
        run = catalog.open_run(write(tmp_path_factory.getbasetemp() / "odd.glassbox", contents))
        arena = catalog.learners()[learner].arena_type
        player, fleets = Snapshot(run, run.rounds), learner == "placer"
        played = arena(2, 0, placer=player).play("hunt") if fleets else arena(2, 0).play(player)
        assert len(next(played)[0])
    except UserError as error:
        assert "\n" not in str(error)


@given(data=st.data())
def test_an_altered_lesson(tmp_path_factory, data):
    contents = members(SAVED / "1.lesson")
    if data.draw(st.booleans()):
        contents["lesson.json"] = json.dumps(
            with_one_odd_value(json.loads(contents["lesson.json"]), data)
        )
    else:
        contents["0.glassbox"] = contents["0.glassbox"][: data.draw(st.integers(0, 3000))]
    try:
        lesson = lessons.load(write(tmp_path_factory.getbasetemp() / "odd.lesson", contents))
    except UserError as error:
        assert "odd.lesson" in str(error)
    else:
        assert all(key in lesson.runs for step in lesson.steps for key in step.runs)


UNDER_A_CAP = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
from ai.cli.app import run
for line in sys.argv[1:]:
    try:
        run(line.split())
    except SystemExit as stop:
        print(stop.code)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_what_is_too_large_is_refused_within_a_gigabyte(tmp_path):
    contents = members(SAVED / "1-sevens.glassbox")
    bomb = bytearray(write(tmp_path / "bomb.glassbox", contents).read_bytes())
    size_in_directory = bomb.rindex(b"PK\x01\x02") + 24
    bomb[size_in_directory : size_in_directory + 4] = (3 * 2**30).to_bytes(4, "little")
    (tmp_path / "bomb.glassbox").write_bytes(bomb)
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "<f4", "fortran_order": False, "shape": (10**10,)}
    )
    write(tmp_path / "vast.glassbox", contents | {"20/weights.npy": header.getvalue()})
    for name in ("vast.json", "vast.csv"):
        with (tmp_path / name).open("wb") as file:
            file.truncate(3 * 2**30)
    lines = {
        "evaluate sevens bomb.glassbox --against random": "limit of 1,024 MB",
        "evaluate sevens vast.glassbox --against random": "damaged",
        "evaluate memory vast.json": "limit",
        "evaluate battleship hunt --fleets vast.csv": "limit",
        "train sevens --set hidden=1000000000 --out x": "0 to 512",
        "train memory --set population=1000000000 --out x": "cannot be",
        "train battleship --set boards=1000000000 --out x": "cannot be",
        "sweep sevens --seeds 1000000000 --out x": "1 to 10,000",
    }
    command = [sys.executable, "-c", UNDER_A_CAP, *lines]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout.split() == ["1"] * len(lines), result.stderr
    for message, expected in zip(result.stderr.splitlines(), lines.values(), strict=True):
        assert expected in message
