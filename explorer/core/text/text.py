"""A cleaned text, as every later stage sees it."""

from dataclasses import dataclass, field

from explorer.core.settings import Settings


@dataclass(frozen=True)
class Reading:
    """The choices about a text that can be changed after it was read."""

    keep_licence: bool = False
    join_lines: bool = False


@dataclass(frozen=True)
class Original:
    """The cleaned content of each file that was read, before any `Reading` applies, and how it was read."""

    parts: tuple[str, ...] = field(repr=False)
    notes: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    """The full paths and addresses that would open it again."""


@dataclass(frozen=True, eq=False)
class Text:
    """`content` is already cleaned, and all offsets count its code points.

    `defaults` are the settings that the text opens with, and `notes` say what reading did to it.
    """

    name: str
    content: str = field(repr=False)
    defaults: Settings = field(default_factory=Settings)
    notes: tuple[str, ...] = ()
    reading: Reading = field(default_factory=Reading)
    original: Original | None = None
