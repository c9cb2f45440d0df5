"""The settings form, made from any learner's settings."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QLocale, Qt, Signal
from PySide6.QtGui import QValidator, QWheelEvent
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QScrollArea, QWidget

from ai.lab.errors import UserError
from ai.lab.settings import MAX_SEED, Field, Settings, Value
from desktop.widgets.controls import STRETCH, Choice, column, dressed, label, row

SEED = Field(
    "seed", "seed", int, "Seed", "The same seed gives the same run.", (0, MAX_SEED), (), False
)


class Number(QDoubleSpinBox):
    """A number that takes effect on Enter. A point and a comma are both decimal signs."""

    def __init__(self, name: str, low: float, high: float, decimals: int = 0) -> None:
        super().__init__(decimals=decimals)
        self.setAccessibleName(name)
        self.setKeyboardTracking(False)
        self.setRange(low, high)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        if decimals:
            self.setStepType(self.StepType.AdaptiveDecimalStepType)
        # With no grouping sign, 0.5 typed in a decimal-comma locale can never become 5.
        locale = self.locale()
        locale.setNumberOptions(
            QLocale.NumberOption.OmitGroupSeparator | QLocale.NumberOption.RejectGroupSeparator
        )
        self.setLocale(locale)
        self.editingFinished.connect(self.clearFocus)

    def _localised(self, text: str) -> str:
        point = self.locale().decimalPoint()
        return text.replace(",", point).replace(".", point) if self.decimals() else text

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return super().validate(self._localised(text), position)

    def valueFromText(self, text: str) -> float:  # noqa: N802
        return super().valueFromText(self._localised(text))

    def textFromValue(self, value: float) -> str:  # noqa: N802
        text = super().textFromValue(value)
        return text.rstrip("0").rstrip(self.locale().decimalPoint()) if self.decimals() else text

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past a setting must not change it."""
        event.ignore()

    def show_value(self, value: float) -> None:
        """Without a signal, and without disturbing what is being typed."""
        if round(value, self.decimals()) != self.value():
            self.blockSignals(True)
            self.setValue(value)
            self.blockSignals(False)


class SettingsForm(QScrollArea):
    """Every change takes effect at once."""

    changed = Signal(object)
    """The new settings."""
    reseeded = Signal(int)
    refused = Signal(str)

    def __init__(self, settings: Settings) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._settings, self._seed = settings, 0
        self.editors: dict[str, QWidget] = {}
        self._setters: dict[str, Callable[[Value], object]] = {}
        layout = column(gap=10, margins=(0, 0, 8, 0))
        # Free text, such as a list of fleets, is set by the views that can make it.
        fields = [f for f in [*settings.fields(), SEED] if f.kind is not str or f.choices]
        for title, live in (
            ("Change these to fork from here", True),
            ("Change these to start anew", False),
        ):
            if group := [field for field in fields if field.live == live]:
                layout.addWidget(label(title, "heading"))
            for field in group:
                self.editors[field.key] = self._editor(field)
                limits = field.allowed.replace(" ", "\N{NO-BREAK SPACE}")
                about = f"{field.help} ({limits})" if field.within else field.help
                line = row(label(field.label, "strong"), STRETCH, self.editors[field.key])
                layout.addLayout(column(line, label(about, "muted", wrap=True), gap=2))
        layout.addStretch(1)
        self.setWidget(QWidget())
        holder = self.widget()
        assert holder
        holder.setLayout(layout)

    def show_values(self, settings: Settings, seed: int) -> None:
        self._settings, self._seed = settings, seed
        values = {**settings.values(), SEED.key: seed}
        for key, setter in self._setters.items():
            setter(values[key])

    def _editor(self, field: Field) -> QWidget:
        change = partial(self._change, field)
        if field.within:
            number = Number(field.label, *field.within, decimals=6 if field.kind is float else 0)
            number.valueChanged.connect(change)
            self._setters[field.key] = lambda value: number.show_value(float(value))
            return number
        if field.choices:
            choice = Choice(field.label, {option: option for option in field.choices})
            choice.setProperty("small", True)
            choice.chosen.connect(change)
            self._setters[field.key] = lambda value: choice.select(str(value))
            return choice
        box = dressed(QCheckBox(), name=field.label)
        box.clicked.connect(lambda: change(box.isChecked()))
        self._setters[field.key] = lambda value: box.setChecked(bool(value))
        return box

    def _change(self, field: Field, value: Value) -> None:
        if field is SEED:
            self.reseeded.emit(int(value))
            return
        try:
            settings = self._settings.changed({field.key: value})
        except UserError as error:
            self.show_values(self._settings, self._seed)
            self.refused.emit(str(error))
        else:
            if settings != self._settings:
                self._settings = settings
                self.changed.emit(settings)
