"""What is said when a text is too short for BPE to make merges."""

from explorer.gui.widgets.notice import Notice
from explorer.gui.workspace import Workspace


def offer_lower_frequency(note: Notice, workspace: Workspace, lower: int) -> None:
    note.say(
        f"This text is too short for BPE’s minimum frequency of {workspace.settings.min_frequency:,}.",
        (f"Lower it to {lower}", lambda: workspace.change(min_frequency=lower)),
    )
