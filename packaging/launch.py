"""Set Glassbox up from its lock file and start it. Needs only Python 3.11 or later.

python3 packaging/launch.py            open the window
python3 packaging/launch.py test       run the tests
python3 packaging/launch.py COMMAND    any `glassbox` command

A leading --yes installs missing system libraries without asking.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BIN = "Scripts" if os.name == "nt" else "bin"


def offer(packages: list[str], agreed: bool) -> None:
    """Install Debian packages if the user agrees, and otherwise stop, saying what is needed."""
    apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
    install = [*apt, "install", "--yes", "--no-install-recommends", *packages]
    print("Glassbox needs these system packages:", *packages, flush=True)
    if not shutil.which("apt-get"):
        sys.exit("Those are Debian's names. Install your system's equivalents, and try again.")
    if not (agreed or (sys.stdin.isatty() and input("Install them? [y/N] ").lower()[:1] == "y")):
        sys.exit("Install them with: " + " ".join(install))
    subprocess.run([*apt, "update"], check=False)
    subprocess.run(install, check=True)


def find_uv(agreed: bool) -> str:
    """The uv on the PATH, or one in a small environment of its own."""
    home = ROOT / ".uv"
    if found := shutil.which("uv") or shutil.which("uv", path=home / BIN):
        return found
    make = [sys.executable, "-m", "venv", "--clear", str(home)]
    if subprocess.run(make, check=False).returncode:
        offer(["python3-venv"], agreed)  # Debian leaves it out of Python.
        subprocess.run(make, check=True)
    subprocess.run([home / BIN / "python", "-m", "pip", "install", "--quiet", "uv"], check=True)
    return str(home / BIN / "uv")


def main(arguments: list[str]) -> int:
    agreed = arguments[:1] == ["--yes"]
    arguments = arguments[agreed:]
    testing = arguments[:1] == ["test"]
    headless = arguments[:1] in (["test"], ["slides"])
    scripts = ROOT / ".venv" / BIN
    sync = [find_uv(agreed), "sync", "--frozen", "--inexact", *([] if testing else ["--no-dev"])]
    python = [] if scripts.exists() else ["--python", sys.executable]
    subprocess.run([*sync, *python], cwd=ROOT, check=True)

    if headless or arguments[:1] in ([], ["open"]):
        look = [str(scripts / "python"), "-m", "desktop.system", *["--headless"] * headless]
        if missing := subprocess.check_output(look, text=True).split():
            offer(missing, agreed)
    if testing:
        return subprocess.call([scripts / "pytest", *arguments[1:]], cwd=ROOT)
    return subprocess.call([scripts / "glassbox", *arguments])


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Glassbox needs Python 3.11 or later.")
    try:
        sys.exit(main(sys.argv[1:]))
    except subprocess.CalledProcessError:
        sys.exit("Setting up failed: see above. The first start needs a network connection.")
    except KeyboardInterrupt:
        sys.exit(130)
