"""The one way in which a function becomes a compiled kernel."""

import hashlib
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from explorer.core.files import cache_folder

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile `function` on first use, and keep the result on disk.

    A kernel releases the GIL and allocates nothing: its caller hands it every array. That lets numba
    drop reference counting, which would otherwise dominate small functions over tuples of arrays.
    """
    return _compiled(function)


def step(function: Function) -> Function:
    """A kernel that only other kernels call. It is inlined into them and stored with them."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return cast(Function, numba.njit(function, error_model="numpy", _nrt=False, **options))


def interpreted(function: Function) -> Function:
    """The Python function behind a kernel, which also works on exact fractions."""
    return cast(Function, getattr(function, "py_func", function))


def _compiled(function: Function) -> Function:
    shared, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(_folder(function.__module__))
    try:
        options = {"nogil": True, "cache": True, "no_cfunc_wrapper": True}
        return cast(Function, numba.njit(function, error_model="numpy", _nrt=False, **options))
    finally:
        numba.config.CACHE_DIR = shared


def _folder(module: str) -> Path:
    return cache_folder() / "kernels" / _fingerprint(module)


@cache
def _fingerprint(module: str) -> str:
    """A digest of a module and of all whose kernels it imports: numba itself watches only one file."""
    namespace = vars(sys.modules[module])
    digest = hashlib.sha256(Path(namespace["__file__"]).read_bytes() + bytes(bool(numba.config.BOUNDSCHECK)))
    called = {value.__module__ for value in namespace.values() if numba.extending.is_jitted(value)}
    for other in sorted(called - {module}):
        digest.update(_fingerprint(other).encode())
    return digest.hexdigest()[:16]
