"""The window. It draws what `ai` computes, and holds no rules or learning."""

import ctypes
import os
import sys
from contextlib import suppress

# PySide builds each Qt class when it is first used, and that is not safe beside another thread that
# uses Qt: it can crash or hang. So all classes are built at the start.
os.environ["PYSIDE6_OPTION_LAZY"] = "0"

if sys.platform == "win32":
    # Qt needs Windows' own icuuc.dll, but under Anaconda it would find conda's first, which has
    # other functions. A library that is already loaded is not searched for.
    with suppress(OSError):  # A Windows without it can still run the commands that need no Qt.
        ctypes.WinDLL("icuuc.dll", winmode=0x800)  # LOAD_LIBRARY_SEARCH_SYSTEM32
