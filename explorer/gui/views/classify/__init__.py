"""Tell texts apart with one model for each."""
