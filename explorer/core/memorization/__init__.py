"""What a model copies from its training text, from where, and when it starts."""
