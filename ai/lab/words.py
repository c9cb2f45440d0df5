"""Small turns of phrase."""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def joined(sentence: str, remark: str) -> str:
    """A sentence and then a remark, which may be empty or begin in lower case."""
    return f"{sentence} {remark[:1].upper()}{remark[1:]}".strip()
