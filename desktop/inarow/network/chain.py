"""One weight through the stages of an update, in words and numbers. Every network view uses it."""

from collections.abc import Sequence

from ai.inarow.explain import BIAS, NUDGE, Update, Weight
from ai.lab.numerals import signed
from ai.lab.tasks import Task
from ai.lab.words import counted
from desktop.inarow.step import Step

STAGES = ("Forward", "Target", "Error", "Backward", "Update")
FORWARD, TARGET, ERROR, BACKWARD, UPDATE = range(5)
MOST_TERMS = 3
ABOUT = (
    "One update has five stages. **Forward**: each unit adds up its weighted inputs. **Target**: "
    "what the outputs should have been. **Error**: δ, the way that each output should move. "
    "**Backward**: the chain rule gives each hidden unit its share of δ. **Update**: each weight "
    "moves by α · δ · its input.\n\nThe numbers are the trainer's own, for the weight that is "
    "violet in the network. Click another to follow it."
)


def small(value: float) -> str:
    """With enough digits to show that it is not zero."""
    return signed(value + 0.0, 5 if 0 < abs(value) < 0.1 else 3) if value else "0"


def input_name(update: Update, source: int) -> str:
    variant = update.board.variant
    cells, columns = variant.rules.cells, variant.rules.columns
    if source >= 2 * cells:
        return (
            f"{variant.sides[1]} to move"
            if source == 2 * cells
            else f"line input {source - 2 * cells}"
        )
    (owner, cell), owners = divmod(source, cells), owner_names(update)
    if not variant.pieces_fall:
        return f"square {cell + 1}, {owners[owner]}"
    return (
        f"column {cell % columns + 1} row {variant.rules.rows - cell // columns}, {owners[owner]}"
    )


def owner_names(update: Update) -> Sequence[str]:
    """AlphaZero's network has more inputs, and knows the sides by their colours."""
    variant = update.board.variant
    return variant.sides if len(update.values[0]) > 2 * variant.rules.cells else ("mine", "theirs")


def unit_name(update: Update, layer: int, unit: int) -> str:
    variant = update.board.variant
    if layer + 1 < len(update.deltas):
        return f"unit {unit + 1}{' of layer 2' * layer}"
    return f"output {unit + 1}" if unit < variant.rules.actions else "the value output"


def source_name(update: Update, weight: Weight) -> str:
    if weight.source == BIAS:
        return "the bias"
    if weight.layer:
        return unit_name(update, weight.layer - 1, weight.source)
    return input_name(update, weight.source)


def weight_name(update: Update, weight: Weight) -> str:
    return f"{source_name(update, weight)} → {unit_name(update, weight.layer, weight.unit)}"


def forward(update: Update, weight: Weight) -> Step:
    layer, unit, _ = weight
    terms, name = update.terms(layer, unit), unit_name(update, layer, unit)
    rows = [("b: its bias", signed(weight._replace(source=BIAS).of(update.before), 3))]
    for source, w, x in terms[:MOST_TERMS]:
        factors = f": {signed(w)} · {x:.2f}" * bool(layer)
        rows.append(
            (source_name(update, weight._replace(source=source)) + factors, signed(w * x, 3))
        )
    if rest := terms[MOST_TERMS:]:
        rows.append((counted(len(rest), "other input"), signed(sum(w * x for _, w, x in rest), 3)))
    rows.append(("the sum", signed(update.sum_of(layer, unit), 3)))
    if layer + 1 == len(update.deltas):
        return Step(
            "output = b + Σ w · x",
            rows,
            "An output is its sum, with no ReLU.",
            now=-1,
            caption=name,
            task=_forward_task(update, weight),
            is_on_board=True,
        )
    rows.append((f"h: {name}", f"{update.values[layer + 1][unit]:.3f}"))
    note = "ReLU keeps a sum that is above 0, and turns any other into 0. The unit is then off."
    return Step(
        "h = ReLU(b + Σ w · x)",
        rows,
        note,
        now=-1,
        caption=name,
        task=_forward_task(update, weight),
    )


def _forward_task(update: Update, weight: Weight) -> Task:
    layer, unit, _ = weight
    terms, name = update.terms(layer, unit), unit_name(update, layer, unit)
    rows = [("the bias", weight._replace(source=BIAS).of(update.before), 1.0)]
    for source, w, x in terms[:MOST_TERMS]:
        rows.append((source_name(update, weight._replace(source=source)), w, x))
    if rest := terms[MOST_TERMS:]:
        rows.append((f"{len(rest)} more, added up", sum(w * x for _, w, x in rest), 1.0))
    is_output = layer + 1 == len(update.deltas)
    return Task(
        name if is_output else f"h of {name}",
        "output = Σ w · x" if is_output else "h = ReLU(Σ w · x) = max(0, Σ w · x)",
        rows,
        lambda *cells: _dot(cells) if is_output else max(_dot(cells), 0),
        float(update.values[layer + 1][unit]),
        header=("input", "w", "x"),
    )


def _dot(cells: Sequence[float]) -> float:
    """The sum of the products of a table with two columns."""
    return sum(a * b for a, b in zip(cells[::2], cells[1::2], strict=True))


def _backward_task(update: Update, weight: Weight) -> Task:
    chain, name = update.chain(weight), unit_name(update, weight.layer, weight.unit)
    if not chain.paths:
        given = [(f"δ of {name}", chain.delta), (f"x: {source_name(update, weight)}", chain.input)]
        rule = "The gradient: ∂loss/∂w = −δ · x"
        return Task("∂loss/∂w", rule, given, lambda delta, x: -delta * x, chain.gradient)
    rows = [
        (unit_name(update, weight.layer + 1, path.unit), path.weight, path.delta)
        for path in chain.paths[:MOST_TERMS]
    ]
    if rest := chain.paths[MOST_TERMS:]:
        rows.append((f"{len(rest)} more, added up", 1.0, sum(p.weight * p.delta for p in rest)))
    total = signed(update.sum_of(weight.layer, weight.unit), 3)
    return Task(
        f"δ of {name}",
        f"δ = ReLU′(sum) · Σ v · δ(next), and the sum of {name} was {total}",
        rows,
        lambda *cells: chain.slope * _dot(cells),
        chain.delta,
        header=("on to", "v", "δ(next)"),
    )


def backward(update: Update, weight: Weight) -> Step:
    chain, name = update.chain(weight), unit_name(update, weight.layer, weight.unit)
    rows, equation = [], "−∂loss/∂w = δ · x"
    if weight.layer + 1 < len(update.deltas):
        equation = "δ = ReLU′ · Σ v · δ(next)"
        for path in chain.paths[:MOST_TERMS]:
            to = unit_name(update, weight.layer + 1, path.unit)
            rows.append(
                (
                    f"{to}: {signed(path.weight)} · {signed(path.delta)}",
                    small(path.weight * path.delta),
                )
            )
        if rest := chain.paths[MOST_TERMS:]:
            rows.append(
                (counted(len(rest), "other path"), small(sum(p.weight * p.delta for p in rest)))
            )
        rows.append((f"ReLU′: {name} is {'on' if chain.slope else 'off'}", f"{chain.slope:.0f}"))
    rows += [
        (f"δ of {name}", small(chain.delta)),
        (f"x: {source_name(update, weight)}", f"{chain.input:.3g}"),
        ("∂loss/∂w = −δ · x", small(chain.gradient)),
    ]
    note = (
        f"Check by nudging: with w moved {NUDGE:.6f} up and down, "
        "and no calculus, the slope of the "
        f"loss is {small(round(update.nudged(weight), 7))}."
    )
    return Step(
        equation,
        rows,
        note,
        now=-1,
        caption=weight_name(update, weight),
        task=_backward_task(update, weight),
    )


def descent(update: Update, weight: Weight) -> Step:
    chain = update.chain(weight)
    rows = [
        ("α: the learning rate", f"{chain.alpha:.3g}"),
        (f"δ of {unit_name(update, weight.layer, weight.unit)}", small(chain.delta)),
        (f"x: {source_name(update, weight)}", f"{chain.input:.3g}"),
        ("Δw", small(chain.change)),
        ("w before", signed(weight.of(update.before), 5)),
        ("w after", signed(weight.of(update.after), 5)),
    ]
    before, after = update.losses
    note = (
        "Every weight moves by this rule. On this example the "
        f"loss goes from {before:.4f} to {after:.4f}."
    )
    factors, rule = (chain.alpha, chain.delta, chain.input), "Δw = α · δ · x"
    given = [(name, factor) for (name, _), factor in zip(rows, factors, strict=False)]
    task = Task("Δw", rule, given, lambda alpha, delta, x: alpha * delta * x, chain.change)
    return Step(
        rule, rows, note.replace("-", "−"), now=3, caption=weight_name(update, weight), task=task
    )


def tell(update: Update, weight: Weight, stage: int) -> str:
    """A sentence for the stages that every learner shares."""
    chain, name = update.chain(weight), unit_name(update, weight.layer, weight.unit)
    if stage == FORWARD and not update.values[0].any():
        return "The forward pass: the board is empty, so no input is on, and only the biases count."
    if stage == FORWARD:
        on = [f"{(h > 0).sum()} of {len(h)}" for h in update.values[1:-1]]
        middle = f"{' and then '.join(on)} hidden units fire, and the outputs read them"
        return (
            "The forward pass: the pieces switch on their inputs, "
            f"{middle if on else 'and each output adds them up'}."
        )
    if stage == BACKWARD:
        if not chain.delta:
            why = "is off" if not chain.slope else "had no part in it"
            return f"The error flows back. {name.capitalize()} {why}, so it gets none of it."
        way = "higher" if chain.delta > 0 else "lower"
        return (
            f"The error flows back, by backpropagation. The sum of {name} should have been {way}."
        )
    change = f"{'rises' if chain.change > 0 else 'falls'} by {abs(chain.change):.5f}"
    what = f"The weight from {source_name(update, weight)} to {name}"
    return f"A step of gradient descent. {what} {change if chain.change else 'stays as it is'}."
