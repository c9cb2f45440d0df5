"""Sevens beside the plain NumPy version of the same learning."""

import numpy as np

from ai.lab.stats import mean
from ai.sevens import players
from ai.sevens.match import HEURISTIC, MATCH_GAME, RANDOM, Result
from ai.sevens.td.learner import SEVENS
from tests.benchmarks.timing import Row, seconds
from tests.reference import sevens as slow


def bench_self_play():
    for preset, games in {
        "classic": 5000,
        "traces": 5000,
        "hidden": 20_000,
        "strong": 50_000,
    }.items():
        settings = SEVENS.presets[preset].settings
        start = SEVENS.start(settings, 1)
        fast = games / seconds(lambda s=settings, a=start, n=games: SEVENS.advance(a, s, 1, n))
        # Games get shorter as play improves, so the baseline has the benefit of trained weights.
        network = SEVENS.advance(start, settings, 1, games)[0].network
        plain = slow.Learner(network.weights, network.output, settings)
        base = 100 / seconds(lambda plain=plain: plain.self_play(100, np.random.default_rng(1)))
        beside = f"NumPy {base:,.0f} games/s: {fast / base:.0f}×"
        yield Row(f"Sevens `{preset}` self-play", f"{fast:,.0f} games/s", beside)


def bench_matches():
    for name in ("classic", "champion"):
        player = players.load(name)
        time = seconds(lambda player=player: Result.of(player, HEURISTIC, 90_000, 1, MATCH_GAME))
        yield Row(f"Sevens: 90,000 games of `{name}` against `heuristic`", f"{time:.2f} s")


def bench_strength():
    """Means over seeds, each scored on 30,000 fresh games against each baseline."""
    scale = SEVENS.curve.scale
    for preset, seeds in {"classic": 5, "traces": 5, "hidden": 3, "strong": 5}.items():
        settings, rates = SEVENS.presets[preset].settings, []
        for seed in range(seeds):
            state = SEVENS.advance(SEVENS.start(settings, seed), settings, seed, settings.games)[0]
            player = players.from_network(state.network)
            results = [Result.of(player, y, 30_000, 99, MATCH_GAME) for y in (RANDOM, HEURISTIC)]
            rates.append([result.win_rate.value for result in results])
        random, heuristic = (scale.score(mean(column)) for column in np.transpose(rates))
        yield Row(
            f"Sevens `{preset}`, {seeds} seeds", f"v random {random}", f"v heuristic {heuristic}"
        )
