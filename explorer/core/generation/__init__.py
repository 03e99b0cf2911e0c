"""Text drawn from a model: `generate(model, Sampling(length=50, seed=1)).text`."""

from explorer.core.generation.run import Mark, Run
from explorer.core.generation.sampler import Choice, choice_at, generate
from explorer.core.generation.sampling import Sampling, Shape, Turn, fresh_seed

__all__ = ["Choice", "Mark", "Run", "Sampling", "Shape", "Turn", "choice_at", "fresh_seed", "generate"]
