"""From a file, an address or a sample to a cleaned text and its units."""
