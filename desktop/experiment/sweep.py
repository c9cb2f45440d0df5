"""Sweep: one or two settings, their values, and several seeds of each."""

import threading
from collections.abc import Iterator, Mapping
from typing import Any

from ai.lab.code import REFERENCE
from ai.lab.errors import UserError
from ai.lab.files import read_estimates
from ai.lab.game import Question
from ai.lab.settings import as_list, describe
from ai.lab.stats import Estimate
from ai.lab.sweep import Sweep, Trial, findings
from ai.lab.words import joined
from ai.lessons.migration import id_of
from desktop.experiment.findings import EveryRun, Findings, MeanCurves, Results
from desktop.experiment.section import Context, Section, entry, metric_switch, variable
from desktop.views.results import Record
from desktop.views.view import ViewState
from desktop.widgets.controls import Choice, label
from desktop.widgets.form import Number
from desktop.widgets.panel import Panel
from desktop.widgets.panels import Panels

OWN = "own"
MOST_COMBINATIONS = 36


class SweepSection(Section):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Run the sweep")
        learner = self.trainer.learner
        self._questions = context.game.methods[learner.name].questions
        self._fields = variable(next(iter(learner.presets.values())).settings)
        self.sweep: Sweep | None = None
        self.trials: list[Trial] = []
        self._baselines: Mapping[str, Estimate] = {}
        self._asked = ""
        """The question that the results answer."""
        self.question = Choice("A ready question", {})
        self.question.offer(
            {key: each.text for key, each in self._questions.items()}
            | {OWN: "Your own, on the settings in Train"}
        )
        names = {key: key for key in self._fields}
        self.settings = [
            Choice("The setting to vary", names, "Vary "),
            Choice("A second setting", {"": "nothing else"} | names, "and "),
        ]
        self.values = [entry("Its values"), entry("The second setting's values")]
        self.seeds = Number("Seeds", 1, 1000)
        self.build_bar(
            self.settings[0],
            (self.values[0], 2),
            self.settings[1],
            (self.values[1], 2),
            label("Seeds"),
            self.seeds,
        )
        self.top.insertWidget(0, self.question)
        self.curves, self.results, self.dots = MeanCurves(), Results(), EveryRun()
        self.plotted = metric_switch(self.trainer, self.refresh)
        self.curves.controls = [self.plotted] if len(learner.curve.metrics) > 1 else []
        self._panels = Panels(
            [(Panel(self.curves), 60), (Panel(self.dots), 40)],
            [(Panel(self.results), 1)],
            heights=(62, 38),
        )
        self.show_panels(self._panels)

        self.question.chosen.connect(self._choose_question)
        for choice, values in zip(self.settings, self.values, strict=True):
            choice.chosen.connect(lambda key, values=values: values.setText(self._usual(key)))
            choice.chosen.connect(lambda _: self.question.pick(OWN))
            values.returnPressed.connect(self.start)
        self._choose_question(self.question.value)

    def save_state(self) -> ViewState:
        plan = [self.question.value, self._typed(), int(self.seeds.value())]
        return {"plan": plan, "plotted": self.plotted.value}

    def restore_state(self, saved: ViewState) -> None:
        """Results bring their own plan."""
        self.plotted.select(saved.get("plotted", self.plotted.value))
        if "plan" in saved and "found" not in saved:
            question, typed, seeds = saved["plan"]
            self.question.pick(question if question in self._questions else OWN)
            self._enter(dict(typed), seeds)
        self.refresh()

    def _forget(self) -> None:
        self.set_aside()
        self.sweep, self.trials = None, []
        self.halt()

    def _typed(self) -> list[tuple[str, str]]:
        pairs = zip(self.settings, self.values, strict=True)
        return [(choice.value, values.text()) for choice, values in pairs if choice.value]

    def record(self) -> Record | None:
        if not (self.sweep and self.trials):
            return None
        sweep, trials, question = self.sweep, list(self.trials), self._asked
        levels = self._baselines
        return Record((self.jobs, len(trials)), lambda: [question, sweep.as_json(trials), levels])

    def recover(self, found: Any) -> None:
        sweep, trials = Sweep.from_json(self.trainer.learner, found[1])
        self._asked = id_of(found[0]) if id_of(found[0]) in self._questions else OWN
        self.question.select(self._asked)
        self._enter({key: as_list(values) for key, values in sweep.values.items()}, sweep.seeds)
        self.sweep, self.trials, self._baselines = (
            sweep,
            trials,
            read_estimates(found[2] if found[2:] else {}),
        )
        self.jobs += 1
        self.halt()

    def _usual(self, key: str) -> str:
        """The values to begin with. A student's code is tried against the reference."""
        run = self.trainer.place.run if self.trainer.place else None
        return f"{REFERENCE}; {run.code}" if key == "code" and run and run.code else ""

    def _enter(self, varied: Mapping[str, str], seeds: int) -> None:
        pairs = [*varied.items(), ("", "")]
        for choice, values, (key, typed) in zip(self.settings, self.values, pairs, strict=False):
            choice.select(key)
            values.setText(typed)
        self.seeds.show_value(seeds)
        self._prompt()

    def _choose_question(self, key: str) -> None:
        if question := self._questions.get(key):
            self._enter(question.varied, question.seeds)
        self._prompt()
        self.set_aside()
        self.sweep, self.trials = None, []
        self.halt()

    def _prompt(self) -> None:
        for choice, values in zip(self.settings, self.values, strict=True):
            field = self._fields.get(choice.value)
            values.setVisible(bool(field))
            values.setPlaceholderText(field.allowed if field else "")

    def _plan(self) -> Sweep:
        """The sweep that the controls describe."""
        learner, place = self.trainer.learner, self.trainer.place
        chosen = self._typed()
        varied = {key: text.strip(" ,;") for key, text in chosen}
        if len(varied) < len(chosen) or not all(varied.values()):
            raise UserError("Choose different settings, and give each its values: 0.1, 0.5, 0.9.")
        question: Question | None = self._questions.get(self.question.value)
        preset = question.preset if question else next(iter(learner.presets))
        changes = question.changes if question else {}
        if place and not question:
            preset = place.run.preset
            changes = place.run.settings.differences(learner.presets[preset].settings)
        sweep = Sweep(learner, preset, varied, int(self.seeds.value()), changes)
        if len(sweep.groups) > MOST_COMBINATIONS:
            raise UserError(
                f"One plot holds {MOST_COMBINATIONS} combinations. For more, use `glassbox sweep`."
            )
        return sweep

    def start(self) -> None:
        try:
            sweep = self._plan()
        except UserError as error:
            self.refuse(str(error))
            return

        def job(stop: threading.Event) -> Iterator[tuple[Trial, Mapping[str, Estimate]]]:
            for trial in sweep.run(stop=stop):
                yield trial, sweep.baselines

        self.set_aside()
        self.sweep, self.trials, self._baselines = sweep, [], {}
        self._asked = self.question.value
        self.work(job, self._add)
        self.refresh()

    def _add(self, news: tuple[Trial, Mapping[str, Estimate]]) -> None:
        assert self.sweep
        self.trials.append(news[0])
        self._baselines = news[1]
        self.report(len(self.trials), self.sweep.size)
        self.soon(self.refresh)

    def refresh(self) -> None:
        try:
            sweep = self.sweep or self._plan()
        except UserError:
            self.say(joined("Choose a setting and its values, and run the sweep.", self.way_back()))
            return
        metric = self.plotted.value
        found = findings(sweep, self.trials, metric)
        baselines = self._baselines if self.sweep else {}
        scene = Findings(sweep, self.trials, metric, found, baselines, self._open)
        self._panels.present(scene)
        self.say(scene.summary(self.working) if self.sweep else self._invitation(sweep))

    def _invitation(self, sweep: Sweep) -> str:
        changes = describe(sweep.base.differences(sweep.learner.presets[sweep.preset].settings))
        base = ", with ".join(filter(None, [f"the preset {sweep.preset}", changes]))
        plan = f"Predict the answer, then run the sweep: {sweep.size} runs of {base}."
        return joined(plan, self.way_back())

    def _open(self, trial: Trial) -> None:
        """Train that run again in the Train view. The same seed gives the same run."""
        if sweep := self.sweep:

            def arrive() -> None:
                self.context.go_train()
                self.trainer.go(trial.rounds)

            self.trainer.switch(
                "a run of the sweep", lambda: sweep.begin(trial.group, trial.seed), 0, then=arrive
            )
