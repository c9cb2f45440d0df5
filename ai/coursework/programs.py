"""Finding the program among a student's files, without running any of them."""

import ast
import json
import re
import warnings
from collections.abc import Collection
from pathlib import PurePosixPath
from typing import NamedTuple

from ai.coursework.archives import Files
from ai.lab.errors import MISREAD

MAX_PARSED_BYTES = 2**20
"""A longer file is a table of numbers, which would take seconds to parse."""
DEFINES, IMPORTS, MENTIONS, LACKS = range(4)
"""How surely a file offers the function."""


class Outline(NamedTuple):
    offer: int
    imports: set[str]
    """The top-level names of the modules that it imports."""
    words: set[str]
    """The parts of its strings, which may name files and folders."""


def _parsed(source: bytes | str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source) if len(source) <= MAX_PARSED_BYTES else None
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def outline(source: bytes, function: str) -> Outline:
    name, imports, words = re.escape(function).encode(), set(), set()
    offer = MENTIONS if re.search(rb"\b%b\b" % name, source) else LACKS
    for node in ast.walk(_parsed(source) or ast.Pass()):
        if isinstance(node, ast.Import):
            imports |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            imports.add((node.module or "").partition(".")[0])
            if any((alias.asname or alias.name) == function for alias in node.names):
                offer = IMPORTS
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            words |= set(re.split(r"[/\\]", node.value))
    # Not from the tree, so that a file with a syntax error is still known for the program.
    if re.search(rb"(?m)^(\xef\xbb\xbf)?(def +%b\b|%b *=)" % (name, name), source):
        offer = DEFINES
    return Outline(offer, imports, words)


def _from_notebook(content: bytes) -> bytes:
    """Its code cells, without the lines that only Jupyter understands."""
    cells = []
    for cell in json.loads(content)["cells"]:
        if cell["cell_type"] == "code":
            code = written = "".join(cell["source"])
            if not _parsed(code):
                code = re.sub(r"(?m)^([ \t]*)([%!?]|[\w.]+\?+$|pip install)", r"\1pass  # \2", code)
            if _parsed(code) or not written.startswith("%%"):
                cells.append(code)
    return "\n\n".join(cells).encode(errors="replace")


def as_python(path: str, content: bytes, function: str) -> tuple[str, bytes] | None:
    """The Python file that this file is or holds, if any."""
    stem = re.sub(r"(?i)(\.py|\.ipynb)?(\.txt)?$", "", path, count=1)
    ending = path[len(stem) :].lower()
    if ending.startswith(".ipynb"):
        try:
            return f"{stem}.py", _from_notebook(content)
        except MISREAD:
            return None
    is_code = ending.startswith(".py") or (ending and count({path: content}, function))
    return (f"{stem}.py", content) if is_code else None


def with_python(files: Files, function: str) -> Files:
    """With a `.py` file for each notebook or text file of code, unless there is one already."""
    found = (as_python(path, content, function) for path, content in files.items())
    return dict(filter(None, found)) | dict(files)


def candidates(files: Files, function: str, latest: Collection[str]) -> list[str]:
    """The likeliest program first, and then any other that could be meant."""
    outlines = {path: outline(files[path], function) for path in files if path.endswith(".py")}
    used = {name for each in outlines.values() if each.offer == DEFINES for name in each.imports}

    def doubt(path: str) -> tuple[object, ...]:
        stem, offer = PurePosixPath(path).stem, outlines[path].offer
        is_helper, is_usual = stem in used, stem.lower() in ("agent", "main")
        is_test = stem.lower().startswith("test")
        return offer > IMPORTS, path not in latest, is_test, is_helper, not is_usual, offer

    ranked = sorted(outlines, key=lambda path: (doubt(path), path.count("/"), path))
    others = [path for path in ranked[1:] if PurePosixPath(path).stem not in used]
    return ranked[:1] + [path for path in others if outlines[path].offer == DEFINES]


def count(files: Files, function: str) -> int:
    """How many of the files define the function."""
    return sum(f"def {function}(".encode() in content for content in files.values())
