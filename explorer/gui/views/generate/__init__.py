"""Watch each token being chosen, and change the choice."""
