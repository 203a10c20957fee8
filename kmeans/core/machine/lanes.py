"""Arithmetic on several values at once, for use inside kernels. Lanes are sixteen float32 as a rule.

The compiler will not by itself keep a block of running sums in vector registers. These few operations
say so outright, in LLVM's portable vector types.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils, config
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, models, register_model

WIDTH = 16
# Lanes of float64 that fill one register. With more, eight running sums would not fit in the processor.
N_DOUBLES = 8 if "+avx512f" in (config.CPU_FEATURES or get_host_cpu_features()) else 4
_INDEX = ir.IntType(32)


class _Lanes(types.Type):
    def __init__(self, dtype: Any, width: int = WIDTH) -> None:
        super().__init__(name=f"Lanes({dtype}, {width})")
        self.dtype = dtype
        self.vector = ir.VectorType(ir.DoubleType() if dtype == types.float64 else ir.FloatType(), width)


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes_type: _Lanes) -> None:
        super().__init__(manager, lanes_type, lanes_type.vector)


_LANES, _DOUBLES = _Lanes(types.float32), _Lanes(types.float64, N_DOUBLES)


def _operation(result: Any, emit: Callable[..., Any], *operands: Any) -> Any:
    """What `intrinsic` wants back: a signature, and a function that writes the instructions."""
    return result(*operands), lambda context, builder, _, values: emit(builder, *values)


def _row(context: Any, builder: Any, array_type: Any, array: Any, row: Any, column: Any = None) -> Any:
    """The address of `array[row, column]`."""
    structure = context.make_array(array_type)(context, builder, array)
    return cgutils.get_item_pointer(context, builder, array_type, structure, [row, column or row.type(0)])


def _shuffle(builder: Any, first: Any, second: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(_INDEX, len(picks))(picks))


def _broadcast(builder: Any, value: Any, width: int = WIDTH) -> Any:
    single = builder.insert_element(ir.VectorType(value.type, 1)(ir.Undefined), value, _INDEX(0))
    return _shuffle(builder, single, single, [0] * width)


def _load_doubles(builder: Any, address: Any, dtype: Any, width: int) -> Any:
    stored = ir.VectorType(ir.DoubleType() if dtype == types.float64 else ir.FloatType(), width)
    loaded = builder.load(builder.bitcast(address, stored.as_pointer()), align=4)
    return builder.fpext(loaded, ir.VectorType(ir.DoubleType(), width))


def _call(builder: Any, name: str, *values: Any) -> Any:
    vector = values[0].type
    signature, suffix = ir.FunctionType(vector, [vector] * len(values)), vector.element.intrinsic_name
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v{WIDTH}{suffix}")
    return builder.call(function, values)


@intrinsic
def spread(typing: Any, value: Any) -> Any:
    """The same value in every lane."""
    return _operation(_LANES, _broadcast, types.float32)


@intrinsic
def spread_double(typing: Any, value: Any) -> Any:
    return _operation(_DOUBLES, lambda builder, value: _broadcast(builder, value, N_DOUBLES), types.float64)


@intrinsic
def lane_of(typing: Any, lanes: Any, lane: Any) -> Any:
    return _operation(lanes.dtype, ir.IRBuilder.extract_element, lanes, types.intp)


@intrinsic
def load(typing: Any, tile: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        address = builder.bitcast(
            _row(context, builder, tile, *values), _Lanes(tile.dtype).vector.as_pointer()
        )
        return builder.load(address, align=4)

    return _Lanes(tile.dtype)(tile, types.intp), emit


@intrinsic
def store(typing: Any, tile: Any, row: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> None:
        address = builder.bitcast(_row(context, builder, tile, *values[:2]), values[2].type.as_pointer())
        builder.store(values[2], address, align=4)

    return types.void(tile, types.intp, _Lanes(tile.dtype)), emit


@intrinsic
def add_squared_gap(typing: Any, total: Any, lanes: Any, value: Any) -> Any:
    """total + (lanes − value)²"""

    def emit(builder: Any, total: Any, lanes: Any, value: Any) -> Any:
        gap = builder.fsub(lanes, _broadcast(builder, value))
        return _call(builder, "fmuladd", gap, gap, total)

    return _operation(lanes, emit, lanes, lanes, lanes.dtype)


@intrinsic
def add_product(typing: Any, total: Any, lanes: Any, value: Any) -> Any:
    """total + lanes × value"""

    def emit(builder: Any, total: Any, lanes: Any, value: Any) -> Any:
        return _call(builder, "fmuladd", lanes, _broadcast(builder, value), total)

    return _operation(_LANES, emit, _LANES, _LANES, types.float32)


@intrinsic
def add_rounded_product(typing: Any, total: Any, lanes: Any, value: Any) -> Any:
    """total + lanes × value, rounded twice as plain code rounds it."""

    def emit(builder: Any, total: Any, lanes: Any, value: Any) -> Any:
        return builder.fadd(total, builder.fmul(lanes, _broadcast(builder, value, lanes.type.count)))

    return _operation(lanes, emit, lanes, lanes, lanes.dtype)


@intrinsic
def which_less(typing: Any, left: Any, right: Any) -> Any:
    """A bit for each lane."""

    def emit(builder: Any, left: Any, right: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered("<", left, right), ir.IntType(left.type.count))
        return builder.zext(bits, ir.IntType(64))

    return _operation(types.int64, emit, left, left)


@intrinsic
def count_bits(typing: Any, bits: Any) -> Any:
    return _operation(types.int64, lambda builder, bits: builder.ctpop(bits), types.int64)


@intrinsic
def where_less(typing: Any, left: Any, right: Any, yes: Any, no: Any) -> Any:
    def emit(builder: Any, left: Any, right: Any, yes: Any, no: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", left, right), yes, no)

    return _operation(left, emit, left, left, left, left)


@intrinsic
def scaled_root(typing: Any, lanes: Any, factor: Any) -> Any:
    def emit(builder: Any, lanes: Any, factor: Any) -> Any:
        return builder.fmul(_call(builder, "sqrt", lanes), _broadcast(builder, factor))

    return _operation(lanes, emit, lanes, lanes.dtype)


@intrinsic
def gather_four(
    typing: Any, tile: Any, X: Any, rows: Any, first: Any, column: Any, origin: Any, scale: Any
) -> Any:
    """Four columns at once of `tile[column, lane] = (X[rows[first + lane], column] − origin[column]) × scale`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        tile_value, X_value, rows_value, first, column, origin_value, scale = values

        def entry(array_type: Any, array: Any, index: Any) -> Any:
            return builder.gep(context.make_array(array_type)(context, builder, array).data, [index])

        shift = _load_doubles(builder, entry(origin, origin_value, column), types.float64, 4)
        quads = []
        for lane in range(WIDTH):
            row = builder.load(entry(rows, rows_value, builder.add(first, first.type(lane))))
            point = _load_doubles(builder, _row(context, builder, X, X_value, row, column), X.dtype, 4)
            point = builder.fmul(builder.fsub(point, shift), _broadcast(builder, scale, 4))
            quads.append(builder.fptrunc(point, ir.VectorType(ir.FloatType(), 4)))
        for half in (0, 8):  # two 4 × 4 transposes side by side, as one vector register holds them
            a, b, c, d = (
                _shuffle(builder, quads[half + i], quads[half + i + 4], [*range(8)]) for i in range(4)
            )
            for pair, picks in enumerate(([0, 8, 1, 9, 4, 12, 5, 13], [2, 10, 3, 11, 6, 14, 7, 15])):
                ab, cd = _shuffle(builder, a, b, picks), _shuffle(builder, c, d, picks)
                for odd, order in enumerate(([0, 1, 8, 9, 4, 5, 12, 13], [2, 3, 10, 11, 6, 7, 14, 15])):
                    eight = _shuffle(builder, ab, cd, order)
                    target = builder.add(column, column.type(2 * pair + odd))
                    address = _row(context, builder, tile, tile_value, target, column.type(half))
                    builder.store(eight, builder.bitcast(address, eight.type.as_pointer()), align=4)

    return types.void(tile, X, rows, types.intp, types.intp, origin, types.float64), emit


@intrinsic
def sum_squared_gaps(typing: Any, A: Any, a: Any, B: Any, b: Any, start: Any, stop: Any) -> Any:
    """Σ (A[a, start:stop] − B[b, start:stop])² in float64, over a multiple of eight columns.

    It keeps eight running sums and pairs them off as NumPy does, so that a near tie rounds as it does
    in the textbook listing.
    """

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        A_value, a, B_value, b, start, stop = values
        running = cgutils.alloca_once_value(builder, ir.VectorType(ir.DoubleType(), 8)([0.0] * 8))
        with cgutils.for_range_slice(builder, start, stop, stop.type(8)) as (column, _count):
            gap = builder.fsub(
                _load_doubles(builder, _row(context, builder, A, A_value, a, column), A.dtype, 8),
                _load_doubles(builder, _row(context, builder, B, B_value, b, column), B.dtype, 8),
            )
            builder.store(builder.fadd(builder.load(running), builder.fmul(gap, gap)), running)
        sums = builder.load(running)
        for width in (8, 4, 2):
            even, odd = (_shuffle(builder, sums, sums, [*range(first, width, 2)]) for first in (0, 1))
            sums = builder.fadd(even, odd)
        return builder.extract_element(sums, _INDEX(0))

    return types.float64(A, types.intp, B, types.intp, types.intp, types.intp), emit


@intrinsic
def squared_gaps_to_each(typing: Any, X: Any, row: Any, tile: Any) -> Any:
    """Σ (X[row, column] − tile[column, lane])² in each lane, in the order of `squared_distance`."""

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        X_value, row, tile_value = values
        index, zeros = row.type, _DOUBLES.vector([0.0] * N_DOUBLES)

        def add_column(total: Any, column: Any) -> None:
            value = _load_doubles(builder, _row(context, builder, X, X_value, row, column), X.dtype, 1)
            lanes = _load_doubles(
                builder, _row(context, builder, tile, tile_value, column), tile.dtype, N_DOUBLES
            )
            gap = builder.fsub(_shuffle(builder, value, value, [0] * N_DOUBLES), lanes)
            builder.store(builder.fadd(builder.load(total), builder.fmul(gap, gap)), total)

        n_features = builder.extract_value(context.make_array(X)(context, builder, X_value).shape, 1)
        in_eights = builder.and_(n_features, index(-8))
        total, *running = (cgutils.alloca_once_value(builder, zeros) for _ in range(9))
        with builder.if_then(cgutils.is_not_null(builder, in_eights)):
            with cgutils.for_range_slice(builder, index(0), in_eights, index(8)) as (first, _count):
                for offset in range(8):
                    add_column(running[offset], builder.add(first, index(offset)))
            sums = [*map(builder.load, running)]
            while len(sums) > 1:
                sums = [*map(builder.fadd, sums[::2], sums[1::2])]
            builder.store(sums[0], total)
        with cgutils.for_range_slice(builder, in_eights, n_features, index(1)) as (column, _count):
            add_column(total, column)
        return builder.load(total)

    return _DOUBLES(X, types.intp, tile), emit
