"""Remake shipped lessons: `uv run python packaging/make_lessons.py [--keep-runs] [NAME]...`.

Each script in `packaging/lessons` has `train()` for the runs, and `steps(runs)`. That one fills in
every figure from the runs and asserts every claim, and a test calls it on the shipped file.
`--keep-runs` trains nothing, and writes the steps again for the shipped runs.
"""

import runpy
import sys
from pathlib import Path

from ai.lessons import lesson

if __name__ == "__main__":
    names = [word for word in sys.argv[1:] if word != "--keep-runs"]
    for name in names or lesson.shipped():
        script = runpy.run_path(str(Path(__file__).with_name("lessons") / f"{name}_lesson.py"))
        path = lesson.shipped()[name]
        runs = lesson.load(path).runs if "--keep-runs" in sys.argv else script["train"]()
        for key, run in runs.items():
            run.name = key
            run.measure_baselines()
        lesson.save(lesson.Lesson(lesson.titles()[name], script["steps"](runs), runs), path)
        print(f"{path.name}: {path.stat().st_size / 2**20:.1f} MB")
