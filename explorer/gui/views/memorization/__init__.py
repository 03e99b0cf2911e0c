"""Five questions about copying, one page each."""
