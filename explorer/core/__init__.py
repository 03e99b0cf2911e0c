"""The models and their measures. Nothing here draws, prints or starts a thread."""
