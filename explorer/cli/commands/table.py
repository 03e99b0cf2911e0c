from typing import Annotated

import typer

from explorer.cli.options import MODEL, JsonFlag, Options, TextArgument, with_options
from explorer.cli.output import print_json, print_line, print_table
from explorer.core.display import counted, number, visible
from explorer.core.model import Model
from explorer.core.settings import describe_context
from explorer.core.text.sources import read_text


@with_options(MODEL)
def run(
    source: TextArgument,
    options: Options,
    context: Annotated[
        str, typer.Option(help="The text before the next token; its last n tokens count.")
    ] = "",
    rows: Annotated[int, typer.Option(min=1, help="How many rows to print. JSON has them all.")] = 20,
    as_json: JsonFlag = False,
) -> None:
    """Show what may follow a context, with counts and probabilities."""
    text = read_text(source)
    model = Model.train(text, options.settings(text.defaults))
    table, vocabulary = model.distribution(context), model.corpus.vocabulary
    labels = [vocabulary.label(token) for token in table.context]
    shown = table.ranking if as_json else table.ranking[:rows]
    listed = zip(
        map(vocabulary.label, shown), table.counts[shown].tolist(), table.probabilities[shown], strict=True
    )
    if as_json:
        entries = [{"token": label, "count": count, "probability": p} for label, count, p in listed]
        print_json({"context": labels, "total": table.total, "vocabulary": vocabulary.size, "rows": entries})
        return
    seen = f"seen {counted(table.total, 'time')}" if table.total else "never seen"
    print_line(f"{model.method.title}, {describe_context(model.settings.n)}, V = {vocabulary.composition()}")
    print_line(f"After [{' '.join(map(visible, labels))}], {seen}:\n")
    print_table(
        ["Token", "Count", "Probability"], [[visible(t), f"{c:,}", number(p, 5)] for t, c, p in listed]
    )
    if rest := vocabulary.size - len(shown):
        share = number(table.probabilities[table.ranking[rows:]].sum(), 5)
        print_line(f"… and {counted(rest, 'more token')}, with probability {share} in all.")
