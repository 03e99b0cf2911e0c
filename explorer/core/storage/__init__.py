"""A model written out as a list of n-grams, and the ways of keeping that list small."""
