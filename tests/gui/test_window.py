from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSpinBox


def test_typing_a_context_length_changes_the_model(explore, settle, qtbot):
    window = explore("sample:sam")
    qtbot.keyClick(window.findChild(QSpinBox, "context-length"), Qt.Key.Key_Up)
    settle(window)
    assert window.workspace.model.settings.n == 2
    assert "context 2 (trigram)" in window.status.summary.text()
