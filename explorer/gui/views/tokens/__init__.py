"""The Tokens view: watch BPE, try the tokenizers side by side, and browse the vocabulary."""
