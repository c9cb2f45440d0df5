"""The kernel cache, tried on a tiny game in a folder with an awkward name."""

import os
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from numba.core.event import install_recorder

from ai.compile import cache as kernel_cache
from ai.compile import simd

RULES = "from ai.compile.kernel import inner\n@inner\ndef points(cards):\n    return {} * cards\n"
SCORING = (
    "from ai.compile.kernel import kernel\nfrom toy.rules import points\n"
    "@kernel\ndef score(cards):\n    return points(cards) + 1\n"
)


@pytest.fixture
def toy(tmp_path):
    folder = tmp_path / "моя игра 遊び" / "toy"
    folder.mkdir(parents=True)
    (folder / "rules.py").write_text(RULES.format(2))
    (folder / "scoring.py").write_text(SCORING)
    return folder


@pytest.fixture
def cache(tmp_path, monkeypatch):
    folder = tmp_path / "κρυφή μνήμη"
    monkeypatch.setattr(kernel_cache, "user_cache_path", lambda *_, **__: folder)
    return folder


@pytest.fixture
def load(cache, monkeypatch):
    """Import the toy's kernel afresh, as a new start would."""
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def forget():
        for name in ("toy", "toy.rules", "toy.scoring", "far", "far.rules"):
            sys.modules.pop(name, None)

    def fresh(toy):
        forget()
        monkeypatch.syspath_prepend(toy.parent)
        return import_module("toy.scoring").score

    yield fresh
    forget()


def play(score):
    """The score of 10 cards, and whether its code came from the cache."""
    with install_recorder("numba:compile") as compiling:
        return score(10), not compiling.buffer


def test_code_is_compiled_once_wherever_its_sources_are(toy, load, tmp_path):
    assert play(load(toy)) == (21, False)
    assert play(load(toy)) == (21, True)
    assert play(load(shutil.copytree(toy, tmp_path / "elsewhere" / "toy"))) == (21, True)


def test_an_edit_to_a_rule_reaches_its_callers(toy, load):
    assert play(load(toy)) == (21, False)
    (toy / "rules.py").write_text(RULES.format(3))
    assert play(load(toy)) == (31, False)


def test_code_compiled_after_an_edit_is_not_filed_under_the_old_sources(toy, load, cache):
    score = load(toy)
    (toy / "rules.py").write_text(RULES.format(3))
    assert score(10) == 21
    assert play(load(toy)) == (31, False)


def test_an_edit_in_another_folder_reaches_its_callers(toy, load):
    (far := toy.with_name("far")).mkdir()
    (toy / "rules.py").write_text("from far.rules import points")
    for points in (2, 3):
        (far / "rules.py").write_text(RULES.format(points))
        assert play(load(toy)) == (10 * points + 1, False)


@pytest.mark.parametrize(
    "rules",
    [
        "WORTH = {}\n" + RULES.format("WORTH"),
        "import numpy\nWORTH = numpy.full(5000, 1)\nWORTH[99] = {}\n" + RULES.format("WORTH[99]"),
        "import far.rules\n" + RULES.format("far.rules.WORTH"),
        "import enum\nclass Worth(enum.IntEnum):\n    ACE = {}\n" + RULES.format("Worth.ACE.value"),
    ],
    ids=["constant", "table", "module", "enum"],
)
def test_an_edit_to_a_constant_reaches_the_kernels_that_use_it(toy, load, rules):
    (far := toy.with_name("far")).mkdir()
    for points in (2, 3):
        (far / "rules.py").write_text(f"WORTH = {points}")
        (toy / "rules.py").write_text(rules.format(points))
        assert play(load(toy)) == (10 * points + 1, False)


def test_reordering_the_fields_of_an_argument_is_an_edit(toy, load):
    (toy / "scoring.py").write_text(SCORING.replace("points(cards)", "cards.mine"))
    for fields, expected in (("mine theirs", 11), ("theirs mine", 21)):
        with (toy / "rules.py").open("a") as file:
            file.write(f"import collections\nHands = collections.namedtuple('Hands', '{fields}')\n")
        assert load(toy)(sys.modules["toy.rules"].Hands(10, 20)) == expected


def test_an_edit_to_the_operators_of_lanes_reaches_the_kernels_that_use_them(toy, load):
    source = Path(simd.__file__).read_text(encoding="utf-8").replace('"Lanes"', '"ToyLanes"')
    points = (
        "import numpy as np\nfrom ai.compile.kernel import kernel\n@kernel\ndef points(cards):\n"
        "    row = np.empty(WIDTH, np.float32)\n"
        "    store(row, every(cards) + every(2))\n"
        "    return row[0]\n"
    )
    for name, expected in (("fadd", (13, False)), ("fadd", (13, True)), ("fsub", (9, False))):
        (toy / "rules.py").write_text(source.replace("fadd", name) + points, encoding="utf-8")
        assert play(load(toy)) == expected


def test_a_comment_costs_no_compiling(toy, load):
    play(load(toy))
    (toy / "rules.py").write_text(f"# Two for each.\n{RULES.format(2)}")
    assert play(load(toy)) == (21, True)


def test_a_kernel_that_is_defined_again_takes_effect_in_its_callers_too(cache):
    for _ in ("compiled", "from the cache"):
        notebook = {"__name__": "__main__"}
        exec(SCORING.replace("from toy.rules import points", ""), notebook)
        for points in (2, 3, 2):
            exec(RULES.format(points), notebook)
            assert (notebook["points"](10), notebook["score"](10)) == (10 * points, 10 * points + 1)


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda b: b[: len(b) // 2], lambda b: b[:500] + bytes([b[500] ^ 1]) + b[501:]],
    ids=["emptied", "cut", "one bit"],
)
def test_a_damaged_cache_is_replaced(toy, load, cache, damage):
    play(load(toy))
    for file in cache.glob("kernels/*"):
        file.write_bytes(damage(file.read_bytes()))
    assert play(load(toy)) == (21, False)
    assert play(load(toy)) == (21, True)


def test_a_cache_that_cannot_be_made_is_done_without(toy, load, cache):
    cache.write_text("A file in its place stops even root.")
    assert play(load(toy)) == (21, False)
    assert sorted(path.name for path in toy.iterdir()) == ["rules.py", "scoring.py"]


def test_files_that_can_be_neither_read_nor_replaced_are_done_without(toy, load, cache):
    play(load(toy))
    for file in list(cache.glob("kernels/*")):
        file.unlink()
        file.mkdir()
    assert play(load(toy)) == (21, False)
    assert list(cache.glob("kernels/*.part")) == []


def test_the_cache_may_be_deleted_while_in_use(toy, load, cache):
    score = load(toy)
    score(0.5)
    shutil.rmtree(cache)
    assert play(score) == (21, False)
    assert play(load(toy)) == (21, True)


def test_only_the_files_last_used_are_kept(toy, load, cache, monkeypatch):
    monkeypatch.setattr(kernel_cache, "KEPT", 2)
    for age, points in enumerate((2, 3)):
        (toy / "rules.py").write_text(RULES.format(points))
        before = set(cache.glob("kernels/*"))
        play(load(toy))
        (new,) = set(cache.glob("kernels/*")) - before
        os.utime(new, (1e9 + age, 1e9 + age))
    for points, is_cached in ((2, True), (4, False), (2, True), (3, False)):
        (toy / "rules.py").write_text(RULES.format(points))
        assert play(load(toy)) == (10 * points + 1, is_cached)


def test_two_copies_fill_one_cache_at_once(toy, load, cache):
    code = (
        "import pathlib, sys; from ai.compile import cache;"
        "cache.user_cache_path = lambda *_, **__: pathlib.Path(sys.argv[1]);"
        "from toy.scoring import score; print(*map(score, {}))"
    )
    copies = [
        subprocess.Popen(
            [sys.executable, "-c", code.format(cards), cache],
            cwd=toy.parent,
            stdout=subprocess.PIPE,
        )
        for cards in ([10, 0.25], [0.25, 10])
    ]
    assert [copy.communicate()[0].strip() for copy in copies] == [b"21 1.5", b"1.5 21"]
    score = load(toy)
    with install_recorder("numba:compile") as compiling:
        assert (score(10), score(0.25), compiling.buffer) == (21, 1.5, [])
