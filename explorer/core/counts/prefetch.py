"""Ask the processor for a row ahead of its use: a large index spends its time waiting for memory."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from explorer.core.arrays import Ints
from explorer.core.kernels import step


def _typed(_: Any, array: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        rows = context.make_array(array)(context, builder, values[0])
        place = [context.cast(builder, values[1], row, types.intp), context.get_constant(types.intp, 0)]
        address = builder.bitcast(
            cgutils.get_item_pointer(context, builder, array, rows, place), cgutils.voidptr_t
        )
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        # For reading, into every level of the data cache.
        builder.call(function, [address, *map(cgutils.int32_t, (0, 3, 1))])

    return types.void(array, row), generate


_prefetch = intrinsic(_typed)


@step
def prefetch(rows: Ints, row: int) -> None:
    _prefetch(rows, row)
