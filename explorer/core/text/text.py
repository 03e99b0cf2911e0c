"""A cleaned text, as every later stage sees it."""

from dataclasses import dataclass, field

from explorer.core.settings import Settings


@dataclass(frozen=True, eq=False)
class Text:
    """`content` is already cleaned, and all offsets count its code points.

    `defaults` are the settings that the text opens with, and `notes` say what reading did to it.
    """

    name: str
    content: str = field(repr=False)
    defaults: Settings = field(default_factory=Settings)
    notes: tuple[str, ...] = ()
