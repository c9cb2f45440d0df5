"""A lesson's text as HTML: Markdown with equations, and with no HTML, links or pictures."""

import html
import re
from collections.abc import Callable
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from ai.lessons.equations import Equation, typeset

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_core import StateCore
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

_DISPLAY = r"\$\$(?P<display>[^$]+)\$\$"
FORMULA = re.compile(rf"{_DISPLAY}|\$(?!\s)(?P<inline>[^$\n]+)(?<![\s\\])\$(?!\d)")
"""Pandoc's rule, by which "$5 and $6" is no formula."""
_RULES = ["backticks", "blockquote", "emphasis", "escape", "fence", "heading", "list", "newline"]


def _read_formula(state: "StateInline", silent: bool) -> bool:
    if not (found := FORMULA.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("formula", "", 0).meta = {"found": found}
    state.pos = found.end()
    return True


def _join_lines(state: "StateCore") -> None:
    """Within $$, a line that begins with + or − goes on with the equation, and begins no list."""

    def join(found: re.Match[str]) -> str:
        is_formula = found["display"] and "\n\n" not in found[0]
        return re.sub(r"\n(?= *([-+*]|\d+[.)]))", " ", found[0]) if is_formula else found[0]

    state.src = re.sub(rf"(?s)(`+).*?\1|{_DISPLAY}", join, state.src)


def _write_formula(_renderer: Any, tokens: Any, at: int, _options: Any, env: Any) -> str:
    found = tokens[at].meta["found"]
    latex = (found["display"] or found["inline"]).strip()
    equation = typeset(latex, bool(found["display"]))
    return str(env["draw"](equation, latex)) if equation else html.escape(found[0])


def _write_text(_renderer: Any, tokens: Any, at: int, _options: Any, env: Any) -> str:
    return str(env["words"](tokens[at].content))


def with_formulas(parser: "MarkdownIt") -> "MarkdownIt":
    """Teach a parser the dollars. Its tokens are then for `render`."""
    parser.core.ruler.after("normalize", "join_lines", _join_lines)
    parser.inline.ruler.before("escape", "formula", _read_formula)
    parser.add_render_rule("formula", _write_formula)
    parser.add_render_rule("text", _write_text)
    return parser


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return with_formulas(MarkdownIt("zero", {"breaks": True}).enable([*_RULES, "table"]))


def inline_svg(equation: Equation, latex: str) -> str:
    """For a web page. It takes the size and the colour of the text around it."""
    size = f"width:{equation.width:.3f}em;height:{equation.above + equation.below:.3f}em"
    style = f"{size};vertical-align:{-equation.below:.3f}em"
    return equation.svg(f'role="img" aria-label="{html.escape(latex)}" style="{style}"')


def to_html(
    text: str,
    draw: Callable[[Equation, str], str] = inline_svg,
    words: Callable[[str], str] = html.escape,
    is_line: bool = False,
) -> str:
    """`draw` gives an equation's HTML, and `words` that of plain text. A line has no blocks."""
    parser = _parser()
    return render(parser, parser.parseInline(text) if is_line else parser.parse(text), draw, words)


def render(
    parser: "MarkdownIt",
    tokens: list["Token"],
    draw: Callable[[Equation, str], str],
    words: Callable[[str], str],
) -> str:
    for opening, inside in pairwise(tokens):
        if opening.type == "paragraph_open" and re.fullmatch(_DISPLAY, inside.content):
            opening.attrSet("align", "center")
    return str(parser.renderer.render(tokens, parser.options, {"draw": draw, "words": words}))


def literal(text: str) -> str:
    """Markdown that shows this text as it is."""
    text = re.sub(r"[\\`*$|~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)
    return re.sub(r"(?m)^( *)(\d+(?=[.)](?:\s|$))|(?=[#>]|[-+](?:\s|$)))", r"\1\2\\", text)
