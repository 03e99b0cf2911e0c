"""Samples, the manual, lessons and icons."""
