"""The parameters that a model's method reads, for scripts and for people."""

from typing import Any

from explorer.core.display import number
from explorer.core.settings import Settings
from explorer.core.smoothing import method_named

SYMBOLS = {"k": "k", "discount": "D", "alpha": "α", "lambdas": "λ"}
_MOST_WEIGHTS = 10


def parameters_of(settings: Settings) -> dict[str, Any]:
    """By their names in `Settings`. Default weights are spelled out, from level n down to uniform."""
    values = {name: getattr(settings, name) for name in method_named(settings.smoothing).parameters}
    if values.get("lambdas") == ():
        values["lambdas"] = tuple(0.5 ** min(step + 1, settings.n + 1) for step in range(settings.n + 2))
    return values


def describe_parameters(settings: Settings) -> str:
    """ "D = 0.75", or nothing for a method without parameters."""
    return "; ".join(
        f"{SYMBOLS[name]} = {_written(value)}" for name, value in parameters_of(settings).items()
    )


def _written(value: float | tuple[float, ...]) -> str:
    if not isinstance(value, tuple):
        return f"{value:g}"
    return ", ".join(number(weight, 2) for weight in value[:_MOST_WEIGHTS]) + ", …" * (
        len(value) > _MOST_WEIGHTS
    )
