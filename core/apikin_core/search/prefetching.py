"""Asks the processor for memory ahead of its use. Kernels mostly wait for scattered reads."""

from typing import Any

from apikin_core.compiled import intrinsic


@intrinsic
def prefetch(_typing: Any, array: Any, place: Any) -> Any:
    """`place` counts the elements of a contiguous array, and may lie outside it."""
    from llvmlite import ir  # only the compiler calls this, and has loaded them
    from numba.core import cgutils, types

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        byte, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        address = builder.bitcast(builder.gep(data, [arguments[1]]), byte)
        kind = ir.FunctionType(ir.VoidType(), [byte, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, word(0), word(3), word(1)])  # to read, into all caches
        return context.get_dummy_value()

    return types.void(array, types.int64), generate
