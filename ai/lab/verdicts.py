"""Results in words, the same in the window and on the command line."""

from typing import NamedTuple

from ai.lab.stats import Estimate


class Scale(NamedTuple):
    """What a score means."""

    name: str
    percent: bool = False
    lower_is_better: bool = False

    def score(self, estimate: Estimate) -> str:
        """54.1% ± 0.8"""
        factor, unit = (100, "%") if self.percent else (1, "")
        margin = f" ± {factor * estimate.margin:.1f}" if estimate.margin else ""
        return f"{factor * estimate.value:.1f}{unit}{margin}"

    def verdict(self, behind: Estimate | None) -> str:
        """Whether a difference from the best is more than luck."""
        if behind is None:
            return "best"
        if behind.samples < 2:
            return "too few to tell"
        if not behind.value and not behind.margin:
            return "the same as the best"
        if behind.could_be_zero:
            return "within the noise"
        size = self.score(behind._replace(value=abs(behind.value))).replace("%", "")
        return f"worse by {size}{' points' * self.percent}"
