"""The sizes beyond which work is refused."""

MAX_BYTES = 100_000_000
MAX_TOKENS = 25_000_000
MAX_N = 1000
