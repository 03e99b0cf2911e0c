from typing import Annotated

import typer

from explorer.cli.options import SWEEP, JsonFlag, Options, TextArgument, with_options
from explorer.cli.output import print_json
from explorer.core.corpus import Corpus
from explorer.core.evaluation.split import split_text
from explorer.core.evaluation.sweep import evaluate
from explorer.core.text.sources import read_text


@with_options(SWEEP)
def run(
    source: TextArgument,
    options: Options,
    test: Annotated[str | None, typer.Option(metavar="FILE", help="A separate test text.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Measure held-out perplexity for a range of context lengths."""
    text = read_text(source)
    models = options.sweep(text.defaults.but(tie_choices=()), ["mle", "add-k", "kneser-ney"])
    split = split_text(text, models[0].units, test=read_text(test) if test else None)
    corpus = Corpus.build(split.train, models[0])
    names = ("perplexity", "perplexity_known", "bits_per_character", "tokens", "unknown", "zeros")
    results = [
        {"smoothing": result.settings.smoothing, "n": result.settings.n}
        | {name: getattr(result, name) for name in names}
        for result in evaluate(corpus, corpus.read(split.test.content), models)
    ]
    print_json({"results": results})
