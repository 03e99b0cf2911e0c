from typing import Annotated

import typer

from explorer.cli.options import MODEL, JsonFlag, Options, TextArgument, with_options
from explorer.cli.output import print_json, print_line, print_table
from explorer.core.display import number, visible
from explorer.core.model import Model
from explorer.core.text.sources import read_text


@with_options(MODEL)
def run(
    source: TextArgument,
    options: Options,
    sentence: Annotated[str, typer.Option(help="The sentence to score.")],
    as_json: JsonFlag = False,
) -> None:
    """Score a sentence by the chain rule, token by token."""
    text = read_text(source)
    model = Model.train(text, options.settings(text.defaults))
    score = model.score(sentence)
    labels = map(model.corpus.vocabulary.label, score.tokens)
    steps = list(zip(labels, score.probabilities, score.log2_probabilities, strict=True))
    if as_json:
        tokens = [{"token": label, "probability": p} for label, p, _ in steps]
        print_json(
            {"tokens": tokens, "log2_probability": score.log2_probability, "perplexity": score.perplexity}
        )
        return
    print_table(
        ["Token", "Probability", "log₂"], [[visible(t), number(p, 5), number(log, 5)] for t, p, log in steps]
    )
    print_line(
        f"\nlog₂ probability {number(score.log2_probability, 5)}, perplexity {number(score.perplexity, 5)}"
    )
