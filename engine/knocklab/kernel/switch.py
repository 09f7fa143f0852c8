"""One compiled call that picks among many functions by their number."""

from collections.abc import Callable, Sequence
from typing import Any

from knocklab.kernel.jit import intrinsic


def switch_over(functions: Sequence[Any]) -> Callable[[int, Any, int, int], int]:
    """Each function gets as many of the three further arguments as it takes."""

    def typed(_context: Any, number: Any, view: Any, action: Any, given: Any) -> Any:
        from numba import types
        from numba.core import cgutils

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            answer = cgutils.alloca_once_value(builder, context.get_constant(types.int64, 0))
            end = builder.append_basic_block()
            cases = builder.switch(values[0], end)
            for index, function in enumerate(functions):
                cases.add_case(index, block := builder.append_basic_block())
                builder.position_at_end(block)
                taken = slice(1, 1 + function.__wrapped__.__code__.co_argcount)
                kind = function._numba_type_
                call = kind.get_call_type(context.typing_context, signature.args[taken], {})
                found = context.get_function(kind, call)(builder, values[taken])
                builder.store(context.cast(builder, found, call.return_type, types.int64), answer)
                builder.branch(end)
            builder.position_at_end(end)
            return builder.load(answer)

        return types.int64(types.int64, view, types.int64, types.int64), generate

    picking: Callable[[int, Any, int, int], int] = intrinsic(typed)
    return picking
