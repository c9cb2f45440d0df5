"""Run the benchmarks: `uv run --group bench python -m tests.benchmarks [FILTER]...`.

Every `bench_*` function of every module here yields rows. A filter keeps those whose
`module.function` contains it.
"""

import importlib
import pkgutil
import sys

from tests import benchmarks


def main(filters):
    print("| What | Result | Beside |\n|---|---|---|")
    for found in pkgutil.iter_modules(benchmarks.__path__):
        if found.name.startswith("_"):
            continue
        module = importlib.import_module(f"{benchmarks.__name__}.{found.name}")
        for name, function in vars(module).items():
            wanted = not filters or any(text in f"{found.name}.{name}" for text in filters)
            if name.startswith("bench_") and wanted:
                for row in function():
                    print("| " + " | ".join(row) + " |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
