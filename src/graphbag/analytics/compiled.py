"""How hot loops are compiled."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils, event
from numba.extending import intrinsic, overload

from graphbag.core import progress

# A kernel is called from Python. It allocates nothing, and so needs no reference counting.
kernel = njit(cache=True, nogil=True, error_model="numpy", _nrt=False)
# A step is a named part of a kernel, and is compiled into it.
step = njit(error_model="numpy", _nrt=False, forceinline=True, no_cpython_wrapper=True)
# A routine runs once a job, and may allocate.
routine = njit(cache=True, nogil=True, error_model="numpy")

# numba checks every signed index for a negative value, so the hottest loops count unsigned.
u32 = np.uint32
u64 = np.uint64
i64 = np.int64

MOVED_AT_ONCE = 1 << 23  # bytes


def prefetch(array: np.ndarray, index: int) -> None:
    """Hint that `array[index]` will soon be read. Any index is safe."""


@intrinsic
def _prefetch(context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        place = builder.gep(data, [context.cast(builder, arguments[1], index, types.intp)])
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        function = builder.module.declare_intrinsic("llvm.prefetch", [cgutils.voidptr_t], kind)
        read, every_cache, as_data = map(cgutils.int32_t, (0, 3, 1))
        builder.call(function, [builder.bitcast(place, kind.args[0]), read, every_cache, as_data])

    return types.void(array, index), generate


overload(prefetch, jit_options={"_nrt": False}, strict=False)(
    lambda array, index: lambda array, index: _prefetch(array, index)
)


def count_bits(word: np.uint64) -> int:
    return int(word).bit_count()


@intrinsic
def _count_bits(context: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda _, builder, __, words: builder.ctpop(words[0])


overload(count_bits, strict=False)(lambda word: lambda word: _count_bits(word))


def record(**fields: Any) -> np.dtype:
    """Declare a row type, whose fields a kernel reads by name."""
    return np.dtype(list(fields.items()), align=True)


def grown(array: np.ndarray, rows: int) -> np.ndarray:
    """Move the rows to the start of a longer array. No view of the old one may be in use.

    The old array shrinks as it is copied, so the two together take little more than it did.
    """
    longer = np.empty(rows, array.dtype)
    piece = MOVED_AT_ONCE // array.itemsize
    for start in reversed(range(0, len(array), piece)):
        # As bytes, since records copy slowly.
        longer[start : len(array)].view(np.uint8)[:] = array[start:].view(np.uint8)
        array.resize(start, refcheck=False)
    return longer


class _FirstCompilation(event.Listener):
    announced = False

    def on_start(self, compilation: Any) -> None:
        module = compilation.data["dispatcher"].py_func.__module__
        if module.startswith("graphbag") and not self.announced:
            self.announced = True
            progress.note("Compiling for this machine. This happens once for each kind of job.")

    def on_end(self, compilation: Any) -> None:
        """Say nothing: the job's own progress follows."""


event.register("numba:compile", _FirstCompilation())
