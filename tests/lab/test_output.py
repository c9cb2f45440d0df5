"""Finished work reaches the disk, and stays as private as it was."""

import json
import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from ai import notebook
from ai.lab import output
from ai.lab.errors import UserError
from ai.lab.run import Run

posix = pytest.mark.skipif(os.name != "posix", reason="Windows has no such modes or signals")


@pytest.fixture
def locked(monkeypatch):
    """Make a file one that is open in Excel. Windows refuses to replace it, and others pretend."""
    held, replace = [], Path.replace

    def refusing(draft, path):
        if Path(path).name in [Path(file.name).name for file in held]:
            raise PermissionError(13, "Access is denied")
        return replace(draft, path)

    def lock(name):
        Path(name).write_text("old")
        held.append(Path(name).open())  # noqa: SIM115

    if os.name != "nt":
        monkeypatch.setattr(Path, "replace", refusing)
    yield lock
    for file in held:
        file.close()


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("sweep sevens --seeds 2 --rounds 5 --out {}", "a.csv"),
        ("train sevens --rounds 5 --out {}", "a.glassbox"),
        ("prune tiny --out {}", "a.json"),
        ("evaluate sevens random --against random --games 3 --log {}", "a.jsonl"),
    ],
)
def test_results_land_beside_a_file_that_is_open_elsewhere(glassbox, locked, line, name):
    locked(name)
    result, beside = glassbox(f"{line.format(name)} --force"), Path(name).with_stem("a (2)")
    assert not result.status
    assert str(beside) in result.out + result.err
    assert Path(name).read_text() == "old"
    glassbox(line.format("plain"))
    assert beside.read_bytes() == Path("plain").read_bytes()


def test_results_go_home_if_their_folder_has_gone(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    written = output.write_table(tmp_path / "stick" / "marks.csv", [["Å"]])
    assert written.parent == tmp_path
    assert written.read_bytes() == b"\xef\xbb\xbf\xc3\x85\r\n"


def test_if_nothing_can_be_written_the_first_reason_is_given(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UserError, match=r"marks\.csv: No space"):
        output.write_table(tmp_path / "marks.csv", [["a"]])
    assert not list(tmp_path.iterdir())


@posix
@pytest.mark.parametrize("mode", [0o600, 0o640, 0o664])
def test_a_replaced_file_keeps_its_permissions_even_while_it_is_written(tmp_path, mode):
    path = tmp_path / "marks.csv"
    path.touch()
    path.chmod(mode)
    with output.replacing(path):
        assert {stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()} == {mode}
    assert stat.S_IMODE(path.stat().st_mode) == mode


def test_the_next_write_removes_what_a_killed_one_left(tmp_path):
    left, live, foreign = ".0123456789ab.part", ".ba9876543210.part", "video.part"
    for name in (left, live, foreign):
        (tmp_path / name).touch()
    for name in (left, foreign):
        os.utime(tmp_path / name, (1e9, 1e9))
    output.write_text(tmp_path / "a", "")
    assert {path.name for path in tmp_path.iterdir()} == {live, foreign, "a"}


@pytest.mark.parametrize("name", ["SIGTERM", "SIGBREAK" if os.name == "nt" else "SIGHUP"])
@pytest.mark.parametrize("line", ["train sevens", "sweep sevens --seeds 500"])
def test_any_request_to_stop_acts_as_ctrl_c_does(glassbox, monkeypatch, name, line):
    measure, number, calls = Run.measure, getattr(signal, name), []

    def stop(run, round_):
        calls.append(round_)
        if len(calls) == (3 if line.startswith("train") else 40):
            signal.raise_signal(number)
        return measure(run, round_)

    before = signal.signal(number, signal.SIG_DFL)
    monkeypatch.setattr(Run, "measure", stop)
    result = glassbox(f"{line} --rounds 400 --out kept --json")
    signal.signal(number, before)
    assert result.status == 130
    if runs := json.loads(result.out).get("runs"):
        assert len(Path("kept").read_text().splitlines()) == len(runs) + 1 < 500
    else:
        assert 100 <= notebook.load("kept").rounds < 400


def test_redirected_output_is_utf_8_whatever_the_code_page():
    command = [sys.executable, "-m", "ai.cli", "list"]
    listed = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "λ" in listed.decode()
