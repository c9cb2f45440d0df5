"""Remake shipped lessons: `uv run python packaging/make_lessons.py [GAME]...`.

Each script in `packaging/lessons` has `train()` for the runs, and `steps(runs)`. That one fills in
every figure from the runs and asserts every claim, and a test calls it on the shipped file.
"""

import runpy
import sys
from pathlib import Path

from ai.lessons import lesson

if __name__ == "__main__":
    for game in sys.argv[1:] or lesson.shipped():
        script = runpy.run_path(str(Path(__file__).with_name("lessons") / f"{game}_lesson.py"))
        runs, path = script["train"](), lesson.shipped()[game]
        for key, run in runs.items():
            run.name = key
            run.measure_baselines()
        lesson.save(lesson.Lesson(lesson.titles()[game], script["steps"](runs), runs), path)
        print(f"{path.name}: {path.stat().st_size / 2**20:.1f} MB")
