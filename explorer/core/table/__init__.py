"""What the Table view shows: next tokens, contexts, the bigram grid and the chain rule."""
