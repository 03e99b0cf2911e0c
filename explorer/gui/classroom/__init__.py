"""Scenes, lessons, and reopening where the window was left."""
