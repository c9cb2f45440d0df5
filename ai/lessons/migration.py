"""Lessons and autosaves of format 1, which named things by the labels that were on screen."""

import re
from collections.abc import Mapping
from typing import Any

_IDS = {
    # Ready questions
    "How far back should credit reach?": "lambda",
    "Better inputs, or a hidden layer?": "inputs",
    "Does exploring help?": "epsilon",
    "Does it matter how parents are chosen?": "selection",
    "How many neurons does it take?": "neurons",
    "Does crossover help?": "crossover",
    "How deep should the trees be?": "depth",
    "Better data, or better features?": "positions",
    "How many candidates should it rank?": "candidates",
    "How many games does it need?": "fleets",
    "Train on all games, or the latest?": "games_kept",
    # What is plotted
    "v heuristic": "v_heuristic",
    "v random": "v_random",
    "best network": "wins",
    "median network": "median",
    "forest": "mean_shots",
    "placer": "mean_shots",
    "random": "random_shots",
    "shooter v placer": "mean_shots",
    "shooter v random": "shooter_v_random",
    "density v placer": "density_v_placer",
    # Modes and panels
    "Race it": "race",
    "Be the dealer": "deal",
    "Shots needed for 1,000 fresh fleets": "shots-needed",
}


def id_of(label: str) -> str:
    """Any other label became its own words, in lower case with hyphens. An id stays as it is."""
    return _IDS.get(label) or "-".join(re.findall(r"\w+", re.sub("[,']", "", label.lower())))


def migrate_step(step: Mapping[str, Any]) -> dict[str, Any]:
    """A step of format 1, as format 2 has it."""
    new = {key: value for key, value in step.items() if key != "pose"}
    new["view"] = id_of(step.get("view", "Train"))
    for key in ("panels", "unticked"):
        new[key] = [id_of(title) for title in step.get(key, ())]
    new["state"] = state = {**step.get("pose", {})}
    for key in ("size", "mode", "section", "plotted"):
        if isinstance(state.get(key), str):
            state[key] = id_of(state[key])
    if "patient" in state:
        state["subject"] = state.pop("patient")
    match state.get("plan"):
        case [str(question), *rest]:
            state["plan"] = [id_of(question), *rest]
    return new
