"""The smoothing methods. A method that is listed here appears in every view and command."""

from explorer.core.errors import SettingError
from explorer.core.settings import Settings
from explorer.core.smoothing.additive import AddK, Laplace
from explorer.core.smoothing.backoff import Katz, StupidBackoff
from explorer.core.smoothing.discounting import Absolute, KneserNey, ModifiedKneserNey
from explorer.core.smoothing.mixtures import Interpolation, WittenBell
from explorer.core.smoothing.rule import Method
from explorer.core.smoothing.unsmoothed import LongestMatch, MaximumLikelihood

METHODS: dict[str, Method] = {
    method.name: method
    for method in (
        MaximumLikelihood(),
        Laplace(),
        AddK(),
        Interpolation(),
        Katz(),
        StupidBackoff(),
        KneserNey(),
        WittenBell(),
        Absolute(),
        LongestMatch(),
        ModifiedKneserNey(),
    )
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise SettingError(f"There is no smoothing method “{name}”. Choose one of {', '.join(METHODS)}.")
    return METHODS[name]


def smoothed(settings: Settings) -> Settings:
    """For results that mean nothing without smoothing: Kneser-Ney takes an unsmoothed method's place."""
    return settings if method_named(settings.smoothing).smooths else settings.but(smoothing=KneserNey.name)
