"""Runs from start to end, with the turns that a user took on the way."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.core.arrays import Floats, Ints, Longs
from explorer.core.counts import walk
from explorer.core.counts.automaton import ROOT
from explorer.core.generation.copies import guard_of
from explorer.core.generation.drawing import draw_steps
from explorer.core.generation.landing import PENDING, SEEN, Tools, draw_shaped
from explorer.core.generation.placing import pool_of
from explorer.core.generation.run import Mark, Run, Steps, Stretch
from explorer.core.generation.sampling import Sampling, Turn
from explorer.core.generation.shaping import shaper_of
from explorer.core.generation.tail import tail_of
from explorer.core.memorization.trace import trace
from explorer.core.model import Model
from explorer.core.progress import report
from explorer.core.smoothing.line import empty_line


@dataclass(frozen=True, eq=False)
class Choice:
    """One step's candidates, in their order on the line. Those that reshaping cut off have no width."""

    context: Ints
    """The tokens that the model looked at: fewer than n if the copy filter shortened them."""
    seen: int
    """How many of them, counted from the end, the text continues."""
    followers: int
    number: float
    tokens: Ints
    probabilities: Floats
    """The table's."""
    widths: Floats
    """They sum to 1."""


def generate(model: Model, sampling: Sampling, turns: Sequence[Turn] = (), reuse: Run | None = None) -> Run:
    """The same arguments always give the same run, and a longer run begins with the shorter one.

    `turns` come in the order of their steps. Whatever the run shares with `reuse` is not drawn again.
    """
    length = sampling.length
    ids, marks, choices = (np.zeros(length, np.int32) for _ in range(3))
    steps = Steps(np.random.default_rng(sampling.seed).random(length), ids, marks, np.zeros(length), choices)
    prompt = model.corpus.read_context(sampling.prompt, from_start=True)
    first = Stretch(0, model, Turn(0, model.settings, sampling.shape))
    run, at = Run(sampling, prompt, steps, (first,)), 0
    if reuse is not None:
        run, at = _take_over(run, turns, reuse)
    for turn in turns[len(run.stretches) - 1 :]:
        at = _draw(run, at, min(turn.step, length))
        if at < turn.step or at == length:
            break
        run = replace(run, stretches=(*run.stretches, Stretch(at, Model(model.corpus, turn.settings), turn)))
        if turn.forced is not None and at == turn.step:
            at += _force(run, at, turn.forced)
    else:
        at = _draw(run, at, length)
    return replace(run, steps=Steps._make(column[:at] for column in steps))


def choice_at(run: Run, step: int) -> Choice:
    """The line on which a step's number landed. A placed token has none."""
    tools, history = _tools(run.stretch_at(step)), run.history(step)
    cursor = _cursor(run.stretch_at(step), history)
    shaped = draw_shaped(tools, cursor, np.inf)
    entries = np.flatnonzero(
        tools.line.scores[: 0 if run.steps.marks[step] & Mark.PLACED else shaped.draw.laid]
    )
    return Choice(
        history[len(history) - shaped.length :],
        min(int(cursor[SEEN]), shaped.length),
        shaped.draw.choices,
        float(run.steps.numbers[step]),
        tools.line.tokens[entries],
        tools.line.scores[entries] / shaped.total,
        tools.shaper.widths[entries] / shaped.width,
    )


def _take_over(run: Run, turns: Sequence[Turn], old: Run) -> tuple[Run, int]:
    """Copy the steps before the first turn in which two runs differ. Say how many."""
    if old.corpus is not run.corpus or replace(old.sampling, length=len(run)) != run.sampling:
        return run, 0
    taken, wanted = [stretch.turn for stretch in old.stretches], [run.stretches[0].turn, *turns]
    shared = 0
    while shared < min(len(taken), len(wanted)) and taken[shared] == wanted[shared]:
        shared += 1
    at = min(len(old), len(run), *(route[shared].step for route in (taken, wanted) if shared < len(route)))
    # Drawing cannot go on from inside a placed context.
    while at and old.steps.marks[at - 1] & Mark.PLACED:
        at -= 1
    if not at:
        return run, 0
    for column in range(len(run.steps)):
        run.steps[column][:at] = old.steps[column][:at]
    return replace(run, stretches=tuple(stretch for stretch in old.stretches if stretch.start < at)), at


def _draw(run: Run, at: int, stop: int) -> int:
    """Fill the run's steps from `at` to `stop`, or to the end of a context being placed. Say how far."""
    if at >= stop:
        return at
    stretch = run.stretches[-1]
    tools, cursor, alive = _tools(stretch), _cursor(stretch, run.history(at)), True
    pool = pool_of(run.corpus, stretch.model.settings.n)
    while alive and at < stop:
        report("Generating", at / len(run))
        at, alive = draw_steps(tools, pool, cursor, run.steps, at, stop)
        stop = min(max(stop, at + int(cursor[PENDING])), len(run))
    return at


def _force(run: Run, at: int, token: int) -> bool:
    """Take `token`, unless the model cannot give it here."""
    choice = choice_at(run, at)
    entries = np.flatnonzero(choice.tokens == token)
    if len(entries):
        run.steps.ids[at], run.steps.probabilities[at] = token, choice.probabilities[entries[0]]
        run.steps.marks[at], run.steps.choices[at] = Mark.FORCED, choice.followers
    return bool(len(entries))


def _tools(stretch: Stretch) -> Tools:
    model, corpus = stretch.model, stretch.model.corpus
    vocabulary, shape = corpus.vocabulary, stretch.turn.shape
    left_out = ~vocabulary.members
    left_out[vocabulary.start] = True
    left_out[vocabulary.unknown] = vocabulary.unknown not in corpus.index.followers_of(ROOT)[0]
    tail = tail_of(model, left_out)
    room = len(left_out) + len(tail.sizes)
    line = empty_line(model.schemes)._replace(scores=np.zeros(room), placed=left_out)
    shaper, guard = shaper_of(shape, room), guard_of(corpus, shape.copy_filter)
    return Tools(model.schemes, corpus.index.followers, line, tail, shaper, guard, np.zeros(len(left_out)))


def _cursor(stretch: Stretch, history: Ints) -> Longs:
    """Where drawing stands after `history`, with the cells that landing.py names."""
    corpus = stretch.model.corpus
    position = corpus.index.position_after(history, stretch.model.settings.n)
    copy = ROOT, 0
    if stretch.turn.shape.copy_filter and len(history):
        copied = trace(corpus, history)
        copy = copied.states[-1], copied.lengths[-1]
    context = position[[walk.SEEN_STATE, walk.SEEN, walk.HISTORY]]
    return np.array([*context, position[walk.ANCHOR] >= 0, *copy, 0, 0], np.int64)
