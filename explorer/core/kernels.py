"""The one way in which a function becomes a compiled kernel."""

import hashlib
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import is_jitted, register_jitable

from explorer.core.files import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])

# In kernels, `int(x)` keeps the width of x, and each width of an argument would be compiled anew.
wide = cast(Callable[[Any], int], np.int64)

_formulas: set[object] = set()
# numba has one cache folder for the whole process, and several threads may be importing kernels.
_choosing_folder = Lock()


def kernel(function: Function) -> Function:
    """Compile `function` on first use, and keep the result on disk.

    A kernel releases the GIL and allocates nothing: its caller hands it every array. That lets numba
    drop reference counting, which would otherwise dominate small functions over tuples of arrays.
    """
    folder = cache_folder() / "kernels" / _fingerprint(function.__module__)
    options = {"nogil": True, "cache": True, "no_cfunc_wrapper": True}
    with _choosing_folder:
        shared, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            return cast(Function, numba.njit(function, error_model="numpy", _nrt=False, **options))
        finally:
            numba.config.CACHE_DIR = shared


def step(function: Function) -> Function:
    """A kernel that only other kernels call. It is inlined into them and stored with them."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return cast(Function, numba.njit(function, error_model="numpy", _nrt=False, **options))


def formula(function: Function) -> Function:
    """Arithmetic that kernels compile and that stays plain Python too, so it also takes exact fractions."""
    _formulas.add(function)
    return cast(Function, register_jitable(error_model="numpy", _nrt=False, forceinline=True)(function))


@cache
def _fingerprint(module: str) -> str:
    """A digest of a module and of all whose kernels it imports: numba itself watches only one file."""
    namespace = vars(sys.modules[module])
    digest = hashlib.sha256(Path(namespace["__file__"]).read_bytes() + Path(__file__).read_bytes())
    digest.update(bytes(bool(numba.config.BOUNDSCHECK)))
    functions = [value for value in namespace.values() if callable(value)]
    called = {value.__module__ for value in functions if is_jitted(value) or value in _formulas}
    for other in sorted(called - {module}):
        digest.update(_fingerprint(other).encode())
    return digest.hexdigest()[:16]
