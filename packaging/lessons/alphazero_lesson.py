"""AlphaZero, trained in the room.

A finished run takes tens of megabytes. So each carried run is its first game, with the curve of
the whole run. Its settings and seed give that curve again.
"""

from functools import partial

from authoring import Runs, ask, compose, showing, slide, sutton_barto
from searching import BOARD, STEP, TREE, at_stage, best_moves, mcts_step, tree_search

from ai import notebook
from ai.inarow.board import CONNECT_FOUR, Board
from ai.lab.files import AnyRun
from ai.lab.numerals import signed
from ai.lab.stats import Estimate
from ai.lessons.lesson import EXPERIMENT, PLAY, USE, WAIT, Lesson, Step
from desktop.inarow.alphazero.events import UPDATE_STAGES, events_of
from desktop.inarow.search.simulation import EVALUATE, SELECT

MISLED = Board.read(CONNECT_FOUR, "543125432445")
"""The champion's network prefers a losing move here."""
DEFAULT, CELLS, RULES = "default", "no line inputs", "no lines or tactics"
CURVE, SIMULATIONS = "learning-curve", 200


def carried(whole: AnyRun) -> AnyRun:
    start = whole.begin(whole.learner, whole.preset, whole.settings, whole.seed)
    start.seek(1)
    start.curve = whole.curve
    return start


def train() -> dict[str, AnyRun]:
    return {
        DEFAULT: carried(notebook.train("alphazero")),
        CELLS: carried(notebook.train("alphazero", "cells")),
        RULES: carried(notebook.train("alphazero", "cells", tactics=False)),
    }


def final(run: AnyRun, metric: str = "mistakes") -> Estimate:
    return run.curve[run.length][metric]


def guided_search() -> list[Step]:
    search, (good,) = tree_search(MISLED, "champion"), best_moves(MISLED)
    root = search.tree(SIMULATIONS).nodes[0]
    prior, share = root["prior"], root["visits"][good] / SIMULATIONS
    liked = int(prior.argmax())
    assert liked != good and share > 0.8
    return [
        mcts_step(
            "The policy output",
            "One network has two outputs. Its **policy** gives each move a probability, called the "
            f"**prior**. This trained network gives {prior[liked]:.0%} to column {liked + 1}.",
            state=at_stage(search, 1, SELECT),
            panels=(BOARD, STEP),
            minutes=2,
            notes="This is the shipped champion. We first see how a network is used, and then how "
            "it is trained. The policy is a softmax, as in policy gradient. Point at P. It does "
            "the job of move ordering, and makes the tree narrow.",
            description="A Connect Four position, and a table with each column's prior.",
        ),
        mcts_step(
            "The value output",
            "Its **value** estimates the result, from −1 to +1, for the player to move. This new "
            f"node gets {signed(search.simulation(1).value)}. There is no playout.",
            state=at_stage(search, 1, EVALUATE),
            panels=(BOARD, STEP),
            minutes=2,
            notes="This is a value function, as in Sevens, and minimax's evaluation function, "
            "but learned. One forward pass gives both outputs. The other stages are unchanged.",
            description="The board after one move, with the network's priors and value there.",
        ),
        slide(
            "PUCT",
            "The search selects the move with the highest $Q + U$, where",
            r"$$U = c \cdot P \cdot \frac{\sqrt{N}}{1 + n}$$",
            "At first the prior $P$ leads. As the visits $n$ grow, the mean value $Q$ takes over.",
            "The code is in ai/methods/mcts.py.",
            minutes=2.5,
            notes="N is 1 plus the visits of all the moves. Compare UCT, which must try every "
            "move once. Here a move with a tiny prior may wait a long time.",
        ),
        mcts_step(
            "Your turn",
            "A few simulations later, work out Q + U for the move that is selected.",
            state={**at_stage(search, 9, SELECT), "test_me": True},
            panels=(STEP,),
            minutes=3,
            notes="Type an answer from the room, and press Enter. The usual slips are to divide "
            "by n in place of 1 + n, and to forget to add Q.",
            description="The numbers of one move, and a box for the answer.",
        ),
        mcts_step(
            "The network is wrong",
            f"The network prefers column {liked + 1}, but the solver says that only column "
            f"{good + 1} does not lose. The search has nothing but this same network.",
            state=at_stage(search, 1, SELECT),
            panels=(STEP, BOARD),
            **ask(
                f"Where do most of {SIMULATIONS} simulations go?",
                f"Column {liked + 1}, as the prior says",
                f"Column {good + 1}",
                "To all columns equally",
                right="B",
                why="The values of later positions change Q, and Q outweighs the prior.",
            ),
            minutes=2,
            notes="Many expect that a network cannot correct itself. But the search asks it about "
            "other positions, nearer the end. The search never sees the solver.",
            description="The position, with the prior of each column.",
        ),
        mcts_step(
            "Search improves the policy",
            f"Column {good + 1} had {prior[good]:.0%} of the prior, and gets {share:.0%} of the "
            "visits. The visits are a better policy than the prior: **policy improvement**.",
            state=at_stage(search, SIMULATIONS, SELECT),
            panels=(TREE,),
            minutes=2,
            notes="This is the key idea. The position was chosen to show it, and the learning "
            "curve will show that it holds on average. Ask what we could do with a better policy.",
            description="A search tree with most of its visits under the one good move.",
        ),
    ]


def self_play(runs: Runs) -> list[Step]:
    run, step = runs[DEFAULT], showing(runs, DEFAULT)
    record = run.seek(1).record
    events, values = events_of(record), [example.value for example in record.examples]
    assert abs(values[0]) < 0.05 and values[-1] == 1 and record.boards[-1].winner == 1
    number = next(n for n in range(len(record.drawn)) if record.drawn_example(n).value == 1)
    update, said = events.examples + 1 + UPDATE_STAGES * number, record.update(number).value(False)
    assert abs(said) < 0.5
    return [
        slide(
            "Search is the teacher",
            "1. Play a game against yourself, with a search for each move.\n"
            "2. Train the policy toward the search's visits.\n"
            "3. Train the value toward how the game went.\n"
            "4. A better network makes a better search. Go round again.",
            minutes=2,
            notes="This is generalised policy iteration: improvement by search, and evaluation by "
            "self-play. Imitation needed a solver for its labels. This makes its own.",
        ),
        step(
            "Self-play, from nothing",
            "Now a new network, with random weights, plays its first game of **self-play**. After "
            f"{run.settings.simulations} simulations, its visits are still spread widely.",
            cursor=events.cursor_of_move(record.opening),
            panels=(BOARD, TREE),
            minutes=2,
            notes="It explores in three ways: a random opening, noise in the root's prior, and "
            "early moves drawn by their visits. Ask where any knowledge can come from.",
            description="An early position, and a wide, shallow search tree.",
        ),
        step(
            "The examples",
            f"Yellow won. Each of the {len(values)} searched positions becomes an example with two "
            "targets: the visits, drawn as bars, and a value. Only the late values are far from 0.",
            cursor=events.examples,
            panels=("examples",),
            minutes=2.5,
            notes="Knowledge enters at the end of the game, from the rules. The sign alternates "
            "with the player to move. Our value target is a λ-return, as in TD(λ). The original "
            "uses the result alone. The examples go into a replay buffer, as in DQN.",
            description="Small boards, each with bars for the visits and a value target.",
        ),
        slide(
            "The loss",
            r"The network says $p$ and $v$. The targets are the visit shares $\pi$ and the "
            "value $z$.",
            r"$$L = -\sum_a \pi_a \log p_a + \frac{1}{2}(z - v)^2$$",
            "Cross-entropy and squared error: from here on, it is supervised learning.",
            minutes=2,
            notes="Backpropagation and gradient descent do the rest, as in lecture 1. Policy "
            "gradient learned from one sampled move. This has a target for every move.",
        ),
        step(
            "One update",
            f"For this example the network's value is {signed(said)}, and the target is +1. Each "
            "output gets an error δ, and **backpropagation** takes it to the weights.",
            cursor=update + 2,
            panels=(BOARD, STEP),
            minutes=2,
            notes="Read one column's row: δ is the target less the network's output. Then the "
            f"value's row. This one game is followed by {len(record.drawn)} such updates.",
            description="An example's board, and a table of outputs, targets and errors.",
        ),
    ]


def live_run(runs: Runs) -> list[Step]:
    run, step = runs[DEFAULT], showing(runs, DEFAULT, live=USE, panels=(CURVE,))
    levels, start = run.measure_baselines(), run.curve[0]
    minimax, searched, alone = levels["minimax, depth 5"], final(run), final(run, "network")
    assert 0.03 < searched.value < 0.1 and searched.high < alone.low and alone.high < minimax.low
    assert all(point["mistakes"].value < point["network"].value for point in run.curve.values())
    middle = [point["first_move_4"].value for point in run.curve.values()]
    assert middle[-1] > 0.8 and max(middle[:-8]) - min(middle[-8:]) > 0.3
    one_line = {"withheld": ["network"]}
    return [
        slide(
            "Predict",
            f"It will play {run.length:,} games, here and now. We count its mistakes in "
            f"{searched.samples:,} held-out positions. A random move is a mistake in "
            f"{levels['random'].value:.0%}, and minimax at depth 5 in {minimax.value:.0%}.",
            **ask(
                "How many mistakes will it make, with search?",
                "Over 30%",
                "10% to 30%",
                "3% to 10%",
                "Under 3%",
                right="C",
                why="Now watch it get there.",
            ),
            minutes=2,
            notes="Take a vote. A mistake is a move with a worse result, under perfect play, than "
            "the best. The solver marks the test, and never teaches. Say that the learner has some "
            "help, which we will come to.",
        ),
        step(
            "Train it, now",
            "Play, search, update, and again. Each point tests the network of that moment, with a "
            "search of 100 simulations. Lower is better.",
            live=WAIT,
            state=one_line,
            minutes=3,
            notes="Page Down starts it. It takes about half a minute on two free cores. The "
            "untrained search already beats a random move. On a slow laptop, go on while it "
            "trains, or use the PDF, which has the recorded curve of the same run.",
            description="A learning curve that falls fast at first, and then slowly.",
        ),
        step(
            "The result",
            f"Over the whole run, its mistakes fall from {start['mistakes'].value:.1%} to "
            f"**{searched.value:.1%}**. Now take the search away, and play the highest prior.",
            state=one_line,
            **ask(
                "How good is the network alone?",
                "As good as with search",
                "Worse, but better than minimax at depth 5",
                "Worse than minimax at depth 5",
                right="B",
                why="It has learned much of what its searches found, but not all.",
            ),
            minutes=2,
            notes="Let the run finish first. The seed is fixed, so it always ends here.",
            description="The finished curve, far below the level of minimax.",
        ),
        step(
            "The teacher stays ahead",
            f"With no look-ahead, the network ends at **{alone.value:.1%}**. At every point, it "
            "does better with search. That gap is what it learns from.",
            minutes=2,
            notes="This is policy improvement, measured. As the pupil improves, so does the "
            "teacher, because they share a network. The bands are 95% intervals.",
            description="Two falling curves. The one with search is always the lower.",
        ),
        step(
            "It finds the opening",
            "Only the middle column wins against perfect play. Nobody told it so. Its prior for "
            f"that first move goes from {middle[0]:.0%} to **{middle[-1]:.0%}**.",
            panels=("its-opening",),
            minutes=1.5,
            notes="Each row is a first move, and bluer is likelier. Point out that it loses faith "
            "in the middle for a while. Self-play does not improve in a straight line.",
            description="A strip for each first move. The middle one ends by far the darkest.",
        ),
    ]


def control(runs: Runs) -> list[Step]:
    given, cells, rules = (final(runs[key]) for key in (DEFAULT, CELLS, RULES))
    assert given.high < cells.low and cells.high > rules.low
    assert rules.high < runs[DEFAULT].measure_baselines()["minimax, depth 5"].low
    play = partial(showing(runs, DEFAULT), view=PLAY, panels=(BOARD,))
    return [
        slide(
            "What it was given",
            "Beside the rules and the board's symmetry, ours had **line inputs**, for the pattern "
            "on each line of four, and **one-move tactics** in its search.",
            **ask(
                "What happens without these two?",
                "It learns nothing",
                "It learns, but ends worse",
                "It makes no difference",
                right="B",
                why="The loop still works. Given knowledge saves computing.",
            ),
            minutes=2,
            notes="The tactics take a win in one, drop moves that lose in one, and pass such "
            "proofs up. The original has neither, but a deep network and far more computing.",
        ),
        showing(runs, DEFAULT, CELLS, RULES)(
            "The control",
            f"With the same seed and games, it ends at {cells.value:.1%} without line inputs, and "
            f"at {rules.value:.1%} without tactics too. With both it was {given.value:.1%}.",
            view=EXPERIMENT,
            state={"section": "runs", "plotted": "mistakes", "only": [DEFAULT, CELLS, RULES]},
            panels=("their-learning-curves",),
            minutes=2,
            notes="These curves are recorded, on one seed. The two controls end within each "
            "other's noise, and both beat minimax at depth 5. Good features matter, as in Sevens. "
            "The sweep on given knowledge repeats this over seeds, with shorter runs.",
            description="Three learning curves. The one with line inputs ends lowest.",
        ),
        play(
            "Play against it",
            "The room is red, against the network as far as we have trained it. Call out a column.",
            live=USE,
            state={"choices": ["trained alphazero", "you"], "deal": 1, "moves": ""},
            minutes=5,
            notes="Press 1 to 7 to move. Red can win, but only with perfect play from the middle "
            "column. Afterwards, Review finds the move that decided the game. If you did not "
            "train, choose champion under Against: the same method, trained for longer.",
            description="An empty Connect Four board, ready to play.",
        ),
    ]


def lesson(runs: Runs) -> Lesson:
    course = slide(
        "The course in one learner",
        "| Part | We met it in |\n|---|---|\n"
        "| A network, a loss and a gradient | Backpropagation |\n"
        "| A value function from self-play | Sevens |\n"
        "| A policy, and a replay buffer | DQN and policy gradient |\n"
        "| Held-out tests | Memory and Battleship |\n"
        "| Looking ahead | Minimax and MCTS |",
        minutes=2,
        notes="Ask what it still needs: exact rules to search with, and nothing hidden. So it "
        "could not play Sevens or Battleship as it stands.",
    )
    return compose(
        "alphazero",
        "AlphaZero, trained in the room",
        runs,
        [*guided_search(), *self_play(runs), *live_run(runs), *control(runs), course],
        aims=[
            "Say how a policy and a value guide a search.",
            "Select a move by PUCT.",
            "Explain how search teaches the network in self-play.",
            "Use a control to see what given knowledge is worth.",
        ],
        reading=[
            sutton_barto(
                "4.6 Generalized Policy Iteration",
                "8.11 Monte Carlo Tree Search",
                "16.6 Mastering the Game of Go",
            )
        ],
        recap=[
            "The policy narrows the search, and the value replaces the playout.",
            "Search improves the policy, and the network learns from the search.",
            "The network alone is good, and with search it is better.",
            "Always ask what a learner was given.",
        ],
        exercises=["puct"],
        opening_notes="Recall how search ended: minimax needs an evaluation function, and MCTS "
        "needs good playouts. Today one network replaces both. Plug the laptop in.",
        closing_notes="In the exercise they write select_move, and train AlphaZero with it.",
    )
