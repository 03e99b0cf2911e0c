"""A plain reader of ARPA files, as strict as KenLM."""

import math
from urllib.parse import unquote


def _power(written):
    assert math.isfinite(float(written))
    return 0 if float(written) == -99 else 10 ** float(written)


class Arpa:
    def __init__(self, path):
        header, *sections, end = path.read_text("utf-8").split("\n\n")
        assert end == "\\end\\\n"
        self.order, self.probabilities, self.backoffs = len(sections), {}, {}
        counts = ["\\data\\"]
        for order, section in enumerate(sections, 1):
            title, *lines = section.split("\n")
            assert title == f"\\{order}-grams:"
            counts.append(f"ngram {order}={len(lines)}")
            for line in lines:
                probability, words, *backoff = line.split("\t")
                ngram = tuple(map(unquote, words.split()))
                assert len(ngram) == order and ngram not in self.probabilities
                assert order == 1 or (ngram[:-1] in self.probabilities and ngram[1:] in self.probabilities)
                assert float(probability) <= 0 and len(backoff) <= (order < self.order)
                self.probabilities[ngram] = _power(probability)
                self.backoffs[ngram] = _power(*backoff or "0")
        assert header.split("\n") == counts and self.order >= 2
        assert {("<s>",), ("</s>",), ("<unk>",)} <= set(self.probabilities)

    def probability(self, history, word):
        history = tuple(history)[1 - self.order :]
        if (*history, word) in self.probabilities:
            return self.probabilities[*history, word]
        assert history, f"{word!r} is not listed"
        return self.backoffs.get(history, 1) * self.probability(history[1:], word)
