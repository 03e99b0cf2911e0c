"""The index that holds every n-gram of every length."""
