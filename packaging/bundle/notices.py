"""The licences of everything in the bundle, found from the files that went into it."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from assets import FOLDER

Notice = tuple[str, str]
"""A title and a text."""

LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
COMMON = Path("/usr/share/common-licenses")
QT = """\
Qt, PySide6 and Shiboken6 are copyright The Qt Company Ltd. and other contributors, and are used
under the GNU Lesser General Public License, version 3, which follows. They are shared libraries in
this bundle's PySide6 and shiboken6 folders, and you may replace them.

Their sources: https://code.qt.io
The third-party code within Qt: https://doc.qt.io/qt-6/licenses-used-in-qt.html
"""


def text(sources: Iterable[str]) -> str:
    files = {Path(source) for source in sources if source and Path(source).is_absolute()}
    own = sorted(Path(__file__).with_name("licences").iterdir())
    notices = [
        (f"Python {platform.python_version()}", _python()),
        ("The Inter typeface", _read(FOLDER / "fonts" / "Inter-LICENSE.txt")),
        ("Qt", QT),
        *((path.stem, _read(path)) for path in own),
        *_packages(files),
        *_system_libraries(files),
    ]
    rule = "=" * 80
    sections = (f"{rule}\n{title}\n{rule}\n\n{body.strip()}\n" for title, body in notices)
    return "\n".join(
        ["This bundle of Glassbox contains the following work of others.\n", *sections]
    )


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _python() -> str:
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    return _read(Path(folder, "LICENSE.txt"))


def _packages(files: set[Path]) -> Iterator[Notice]:
    """PyInstaller always counts, because the program is its bootloader."""
    for package in sorted(metadata.distributions(), key=lambda package: package.name.lower()):
        own = [Path(file.locate()) for file in package.files or ()]
        if package.name == "pyinstaller" or not files.isdisjoint(own):
            texts = [p for p in own if LICENCE_FILE.match(p.name) and ".py" not in p.suffix]
            named = package.metadata.get_all("License-Expression") or []
            yield f"{package.name} {package.version}", "\n\n".join([*named, *map(_read, texts)])


def _system_libraries(files: set[Path]) -> Iterator[Notice]:
    """On Linux the bundle takes libraries from the system, which has to be of Debian's family."""
    names = [f"*/{f.name}" for f in files if re.match(r"(/usr)?/lib(64)?/.*\.so\.\d", str(f))]
    if not names:
        return
    if not shutil.which("dpkg"):
        sys.exit("Build on Debian or Ubuntu, where the system libraries' licences can be found.")
    owners = subprocess.check_output(["dpkg", "--search", *names], text=True)
    cited: set[str] = set()
    for package in sorted({line.split(":")[0] for line in owners.splitlines()}):
        terms = _read(Path("/usr/share/doc", package, "copyright"))
        cited.update(re.findall(rf"{COMMON}/([\w.-]*\w)", terms))
        yield package, terms
    for path in sorted(COMMON.iterdir()):
        if path.name in cited:
            yield str(path), _read(path)
