"""Calls a kernel by its address, so that it compiles apart from its caller.

Numba optimises a callee's code again in every caller, and in theirs. For a large search behind
the play loop that takes most of the time to compile. An address holds in one process only.
"""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import intrinsic


def address_of(function: Any, *kinds: Any) -> int:
    """Compile a kernel that takes these record or number types and returns an integer."""
    signature = tuple(numba.from_dtype(np.dtype(kind)) for kind in kinds)
    function.compile(signature)
    compiled = function.overloads[signature]
    assert compiled.signature.return_type == numba.int64
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))


def _typed(_context: Any, address: Any, arguments: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        convention, kinds = context.call_conv, tuple(arguments)
        pointer = convention.get_function_type(numba.int64, kinds).as_pointer()
        callee, given = (
            builder.inttoptr(values[0], pointer),
            cgutils.unpack_tuple(builder, values[1]),
        )
        status, result = convention.call_function(builder, callee, numba.int64, kinds, given)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result

    return numba.int64(address, arguments), generate


# Nothing checks the arguments: their types must be those that `address_of` was given.
call_at = cast(Callable[[int, tuple[Any, ...]], int], intrinsic(_typed))
