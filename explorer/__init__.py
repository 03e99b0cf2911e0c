"""Markov Explorer: n-gram language models that can be watched, checked and measured."""
