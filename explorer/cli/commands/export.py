import signal
from pathlib import Path
from typing import Annotated

import typer

from explorer.cli.options import MODEL, Options, TextArgument, with_options
from explorer.cli.output import print_line
from explorer.core.display import byte_size, counted
from explorer.core.errors import SettingError
from explorer.core.model import Model
from explorer.core.smoothing import smoothed
from explorer.core.storage.arpa import save_arpa
from explorer.core.tokenize.export import save_tokenizer_json


@with_options(MODEL)
def run(
    source: TextArgument,
    options: Options,
    arpa: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the model as ARPA text, for KenLM and others.")
    ] = None,
    tokenizer_json: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the tokenizer, for Hugging Face tokenizers.")
    ] = None,
) -> None:
    """Write the model of the whole text, or its tokenizer, to a file."""
    targets = [path for path in (arpa, tokenizer_json) if path]
    if not targets:
        raise SettingError("Say what to write: --arpa FILE, --tokenizer-json FILE, or both.")
    if len({path.resolve() for path in (Path(source), *targets)}) <= len(targets):
        raise SettingError("One file would overwrite the text or the other file. Give each its own name.")
    text = options.read(source)
    model = Model.train(text, options.settings(smoothed(text.defaults)))
    # From here on Ctrl+C must unwind, so that a half-written draft is removed.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if arpa:
        ngrams = save_arpa(model, arpa)
        print_line(f"Wrote {arpa}: {counted(ngrams, 'n-gram')}, {byte_size(arpa.stat().st_size)}.")
    if tokenizer_json:
        tokenizer = model.corpus.tokenizer
        save_tokenizer_json(tokenizer, tokenizer_json)
        print_line(f"Wrote {tokenizer_json}: {counted(len(tokenizer.labels), 'token')}.")
