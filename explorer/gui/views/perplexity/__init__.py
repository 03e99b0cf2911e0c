"""How well models predict new text: the curves, their tuning, and what a number is made of."""
