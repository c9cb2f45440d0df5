"""Two toy games, declared as a real one is. Only one door hides the prize most of the time."""

from ai.lab.game import BuiltIn, Game, Method, Question, Role

QUESTIONS = {"noise": Question("Does exploring help?", "plain", {"explore": "0, 0.5"}, 2)}
PLAYER = Role({"first": BuiltIn("Always opens the first door.")}, fixed="tests.toy.rules:FIXED")
DOORS = Game(
    id="doors",
    title="Doors",
    subtitle="Bandits",
    methods={
        "average": Method("Average", "tests.toy.learners:AVERAGE", QUESTIONS),
        "nudge": Method("Nudge", "tests.toy.learners:NUDGE"),
    },
    roles={"player": PLAYER},
    arena="tests.toy.arena:DoorsArena",
    views="tests.toy.views:DOORS",
    commands={"evaluate doors": "tests.toy.arena:evaluate"},
)
GATES = Game(
    id="gates",
    title="Gates",
    subtitle="More bandits",
    methods={"nudge": Method("Nudge", "tests.toy.learners:NUDGE_AT_GATES", is_guest=True)},
    roles={"player": PLAYER},
    arena="tests.toy.arena:GatesArena",
    views="tests.toy.views:GATES",
)
