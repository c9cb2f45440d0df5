import numpy as np
import pytest

from ai.battleship import fleets, rules
from ai.battleship.fleets import Purpose, moved, rotated, ship_squares, shuffled, written
from ai.battleship.game import AI, YOU, Game, Target
from ai.battleship.players.placers import APART, RANDOM
from ai.battleship.study import fresh_fleets
from ai.lab.errors import UserError
from tests.reference import battleship as reference


def as_sets(fleet):
    return [{divmod(square, 10) for square in ship_squares(fleet, ship)} for ship in range(5)]


def stacked():
    """Every ship across, from the left edge, in rows A to E."""
    return (rules.FIRST[:5] + np.arange(5) * (11 - np.array(rules.LENGTHS))).astype(np.int16)


def touching(fleet):
    ships = as_sets(fleet)
    return any(
        abs(a[0] - b[0]) + abs(a[1] - b[1]) == 1
        for number, ship in enumerate(ships)
        for other in ships[:number]
        for a in ship
        for b in other
    )


def test_random_fleets_are_legal_and_use_every_placement():
    drawn = fresh_fleets(4000)
    assert len(np.unique(drawn)) == sum(len(reference.ways(n)) for n in reference.LENGTHS)
    for ships in map(as_sets, drawn[:30]):
        assert len(set().union(*ships)) == 17
        assert all(s in reference.ways(n) for s, n in zip(ships, reference.LENGTHS, strict=True))


def test_only_random_fleets_touch():
    assert any(map(touching, fresh_fleets(100, placer=RANDOM)))
    assert not any(map(touching, fresh_fleets(100, placer=APART)))


def test_a_fleet_depends_on_its_number_and_purpose_alone():
    many = RANDOM.fleets(5, Purpose.TRAINING, np.arange(200))
    assert np.array_equal(RANDOM.fleets(5, Purpose.TRAINING, np.array([77]))[0], many[77])
    assert not {*map(bytes, many)} & {*map(bytes, fresh_fleets(200, 5))}


@pytest.mark.parametrize("rule_set", rules.RULES)
def test_a_shooter_is_told_what_the_rules_say(rule_set):
    for seed in range(10):
        target = Target(shuffled(seed), rule_set)
        for square in np.random.default_rng(seed).permutation(100):
            target = target if target.over else target.fire(square)
        answers = reference.told(
            as_sets(target.fleet), [divmod(s, 10) for s in target.shots], rule_set
        )
        heard = [(hit, "".join(rules.SHIP_NAMES[n] for n in sank)) for hit, sank in answers]
        assert [(shot.hit, shot.sank) for shot in target.log] == heard
        assert sum(hit for hit, _ in heard) == 17
        assert heard[-1][0]


def test_a_wreck_is_known_only_when_the_view_settles_it():
    assert Target(stacked(), "sunk", (40, 41)).wrecks == [4]
    assert Target(stacked(), "sunk", (31, 40, 41)).wrecks == []
    assert Target(stacked(), "hit-miss", (40, 41)).wrecks == []


def test_ships_move_and_turn():
    fleet = stacked()
    assert written(fleet)["destroyer"] == "E1-E2"
    assert written(moved(fleet, 4, 9, 8))["destroyer"] == "J9-J10"
    assert written(rotated(moved(fleet, 0, 7, 3), 0, pivot=75))["carrier"] == "F6-J6"
    assert written(rotated(moved(fleet, 0, 9, 5), 0))["carrier"] == "F6-J6"
    assert np.array_equal(fleet, stacked())


@pytest.mark.parametrize(
    ("edit", "why"),
    [
        (lambda fleet: moved(fleet, 0, 9, 6), "stick out"),
        (lambda fleet: moved(fleet, 4, 7, -3), "stick out"),
        (lambda fleet: moved(fleet, 4, 0, 4), "overlap the carrier"),
        (lambda fleet: rotated(fleet, 2), "no room"),
        (lambda fleet: fleets.checked_fleets({"f": fleet[None, ::-1]}, "f"), "breaks the rules"),
        (lambda fleet: rules.parse_square("K1"), "not a square"),
    ],
)
def test_an_illegal_edit_says_why(edit, why):
    with pytest.raises(UserError, match=why):
        edit(stacked())


def test_a_game_refuses_illegal_shots_and_can_be_won_and_undone():
    game = Game.begin(stacked(), stacked())
    with pytest.raises(UserError, match="no shot"):
        game.undo()
    with pytest.raises(UserError, match="off the board"):
        game.fire(YOU, 100)
    with pytest.raises(UserError, match="aiming"):
        game.fire(YOU, 0).fire(YOU, 1)
    with pytest.raises(UserError, match="A1 has been fired at"):
        game.fire(YOU, 0).fire(AI, 0).fire(YOU, 0)
    for turn, square in enumerate(s for ship in range(5) for s in ship_squares(stacked(), ship)):
        game = game.fire(YOU, square)
        game = game if game.winner == YOU else game.fire(AI, 99 - turn)
    assert str(game.theirs.log[-1]) == "E2: hit, and the destroyer sinks"
    with pytest.raises(UserError, match="over"):
        game.fire(AI, 50)
    back = game.undo()
    assert (back.winner, back.turn, len(back.yours.shots)) == (None, YOU, 16)
