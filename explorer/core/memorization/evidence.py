"""What was copied and what can be extracted, quoted from the text. Offsets count its code points."""

from dataclasses import dataclass

from explorer.core.corpus import Corpus
from explorer.core.memorization.extraction import Extraction
from explorer.core.memorization.trace import Trace


@dataclass(frozen=True)
class Copy:
    text: str
    source_start: int
    source_end: int
    tokens: int
    occurrences: int


@dataclass(frozen=True)
class Extractable:
    """`text` is the suffix, and the offsets are its own."""

    prefix: str
    text: str
    source_start: int
    source_end: int
    extraction_probability: float


def copies(corpus: Corpus, trace: Trace) -> list[Copy]:
    """Each span of the trace, at its first occurrence."""
    return [
        Copy(
            corpus.text.content[span.source_start : span.source_end],
            span.source_start,
            span.source_end,
            span.stop - span.start,
            span.occurrences,
        )
        for span in trace.spans
    ]


def most_extractable(corpus: Corpus, extraction: Extraction, count: int) -> list[Extractable]:
    """Best first. Their suffixes do not overlap."""
    content, tokens, window = corpus.text.content, corpus.tokens, extraction.window
    passages = []
    for first in extraction.leaders(count):
        prefix = content[tokens.starts[first - window.prefix] : tokens.ends[first - 1]]
        start, end = int(tokens.starts[first]), int(tokens.ends[first + window.suffix - 1])
        probability = float(extraction.probabilities[first])
        passages.append(Extractable(prefix, content[start:end], start, end, probability))
    return passages
