"""Write `docs/settings.md` from the settings: `uv run python packaging/make_reference.py`."""

from pathlib import Path

from ai import catalog
from ai.lab.learner import AnyLearner
from ai.lab.settings import describe, show

PAGE = Path(__file__).parent.parent / "docs" / "settings.md"
HEAD = """# Presets and settings

Set these in the Settings drawer, or with `--set KEY=VALUE`. A *live* setting can change during a
run, which goes on as a fork. Any other starts a new run.
`packaging/make_reference.py` writes this page.
"""


def section(learner: AnyLearner) -> list[str]:
    defaults = next(iter(learner.presets.values())).settings
    lines = ["", f"## `{learner.name}`", "", "| Preset | What it is | Settings |", "|---|---|---|"]
    for name, preset in learner.presets.items():
        changes = describe(preset.settings.differences(defaults)) or "the defaults"
        lines.append(f"| `{name}` | {preset.about} | {changes} |")
    lines += ["", "| Setting | Default | Range | Live | Meaning |", "|---|---|---|---|---|"]
    for field in defaults.fields():
        cells = (show(defaults.values()[field.key]), field.allowed, show(field.live), field.help)
        lines.append(f"| `{field.key}` | {' | '.join(cells)} |")
    for game in list(catalog.games_of(learner.name))[1:]:
        lines += ["", f"With `--set game={game}`:", "", "| Preset | Settings |", "|---|---|"]
        for name, preset in catalog.learner(learner.name, game).presets.items():
            changes = describe(preset.settings.differences(defaults)) or "the defaults"
            lines.append(f"| `{name}` | {changes} |")
    return lines


def page() -> str:
    lines = [line for name in catalog.learners() for line in section(catalog.learner(name))]
    return HEAD + "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
