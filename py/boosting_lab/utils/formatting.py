"""Text formatting for messages and explanations."""

from collections.abc import Sequence


def quote_text(text: str, longest: int = 40) -> str:
    """Quote a user's text for a one-line message: truncated, and printable characters only."""
    return f'"{truncate_text(text.strip(), longest)}"'


def truncate_text(text: str, longest: int) -> str:
    text = text if len(text) <= longest else text[: longest - 1] + "…"
    return "".join(character if character.isprintable() else " " for character in text)


def format_list(items: Sequence[str], most: int = 5) -> str:
    """'a', 'a and b', or 'a, b, c, d, e and 12 more'."""
    if len(items) > most:
        return f"{', '.join(items[:most])} and {len(items) - most:,} more"
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
