"""One layer of a network, as vector instructions.

Each unit adds its inputs in order and nothing is fused, so every machine makes the same choices.
"""

from collections.abc import Callable
from typing import Any

from knocklab.kernel.jit import intrinsic
from knocklab.kit import Array


def _layer(rectified: bool) -> Callable[[Array, Array, Array], None]:
    """(inputs, weights, outputs): float32 fields of records. The weights' last row is the bias."""

    def typed(_context: Any, inputs: Any, weights: Any, outputs: Any) -> Any:
        from llvmlite import ir
        from numba import types
        from numba.core import cgutils

        sources, units = weights.shape[0] - 1, weights.shape[1]
        if (inputs.shape, outputs.shape) != ((sources,), (units,)):
            return None

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            signals, rows, results = (
                context.make_array(kind)(context, builder, array).data
                for kind, array in zip(signature.args, arguments, strict=True)
            )
            row, index = ir.VectorType(ir.FloatType(), units), ir.IntType(64)
            zeros, first = row([0.0] * units), ir.VectorType(ir.IntType(32), units)([0] * units)

            def weights_of(source: Any) -> Any:
                start = builder.gep(rows, [builder.mul(source, index(units))])
                return builder.load(builder.bitcast(start, row.as_pointer()), align=4)

            sums = cgutils.alloca_once_value(builder, weights_of(index(sources)))
            with cgutils.for_range(builder, index(sources)) as loop:
                signal = builder.load(builder.gep(signals, [loop.index]))
                spread = builder.shuffle_vector(
                    builder.insert_element(zeros, signal, index(0)), zeros, first
                )
                term = builder.fmul(spread, weights_of(loop.index))
                builder.store(builder.fadd(builder.load(sums), term), sums)
            total = builder.load(sums)
            if rectified:
                total = builder.select(builder.fcmp_ordered(">", total, zeros), total, zeros)
            builder.store(total, builder.bitcast(results, row.as_pointer()), align=4)
            return context.get_dummy_value()

        return types.none(inputs, weights, outputs), generate

    layer: Callable[[Array, Array, Array], None] = intrinsic(typed)
    return layer


hidden_layer = _layer(rectified=True)
last_layer = _layer(rectified=False)
