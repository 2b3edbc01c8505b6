"""All that is asked of Numba: compiling a kernel to bytes, and loading those.

This is the one file that uses Numba's private names. `pyproject.toml` bounds its version, and
`tests/test_kernels.py` fails if they change. Numba's own cache would not do: it overlooks
changes in other files, refuses a read-only folder, and loads all of the compiler to read a file.
Nothing of Numba is patched, so other code in the process is not affected.
"""

import pickle
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any
from zlib import crc32

import llvmlite.binding
import numba
import numpy as np
from numba import types
from numba._dispatcher import compute_fingerprint
from numba.core import serialize
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import _nrt_python
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import typeof_impl

from polyseme.kernels.cache import Compilable
from polyseme.kernels.signatures import Array, Record, Signature

__all__ = ["build", "fingerprint", "load", "target", "trailing_zeros"]

fingerprint: Callable[[Any], bytes] = compute_fingerprint
"""Equal for tuples of arguments that have the same types."""

_OPTIONS = {
    # Sums may be reordered, so that they use vector instructions. NaN and infinity keep meaning.
    "fastmath": {"reassoc", "contract", "nsz", "arcp"},
    "error_model": "numpy",
    "nogil": True,
    "forceinline": True,
    "no_cfunc_wrapper": True,
}


def target() -> tuple[Any, ...]:
    """The compiler, its settings and the processor."""
    settings = crc32(Path(__file__).read_bytes()), numba.config.BOUNDSCHECK
    processor = cpu_target.target_context.codegen().magic_tuple()
    return numba.__version__, llvmlite.__version__, settings, processor


def build(kernel: Compilable, signature: Signature) -> bytes:
    typeof_impl.register(type(kernel))(lambda callee, _: numba.typeof(_subroutine(callee)))
    dispatcher = numba.njit(_nrt=kernel.allocates, **_OPTIONS)(kernel.py_func)
    arguments = tuple(map(_numba_type, signature))
    dispatcher.compile(arguments)
    compiled = dispatcher.overloads[arguments]._replace(type_annotation="")
    (name, kind, (machine_code, _)), *rest, environments = compiled._reduce()
    # Nothing will link to it, so of its bitcode the loader needs only the entry's name.
    entry = f'define void @"{compiled.fndesc.llvm_cpython_wrapper_name}"() {{ ret void }}'
    library = name, kind, (machine_code, llvmlite.binding.parse_assembly(entry).as_bitcode())
    # An environment imports its module, and some of Numba's import half of SciPy.
    return serialize.dumps((library, *rest, [each for each in environments if each.consts]))


def load(code: bytes) -> tuple[Callable[..., Any], bool]:
    """A function that trusts its arguments' types, and whether it gives more than numbers."""
    with global_compiler_lock:
        _name_runtime()
        compiled = CompileResult._rebuild(cpu_target.target_context, *pickle.loads(code))
    result = compiled.signature.return_type
    parts = result if isinstance(result, types.Tuple | types.UniTuple) else [result]
    is_plain = all(isinstance(p, types.Number | types.Boolean | types.NoneType) for p in parts)
    return compiled.entry_point, not is_plain


@cache
def _name_runtime() -> None:
    """Numba's own way also compiles the rest of its runtime, which each kernel has a copy of."""
    for name, address in _nrt_python.c_helpers.items():
        llvmlite.binding.add_symbol(name if name.startswith("_") else f"NRT_{name}", address)


@cache
def _subroutine(kernel: Compilable) -> Any:
    return numba.njit(_nrt=kernel.allocates, no_cpython_wrapper=True, **_OPTIONS)(kernel.py_func)


def _numba_type(declared: Any) -> Any:
    """Arrays are taken to be writable, so that mapped ones need no code of their own."""
    if isinstance(declared, Array):
        return types.Array(_numba_type(declared.dtype), declared.dimensions, declared.layout)
    if isinstance(declared, Record):
        return types.BaseTuple.from_types(list(map(_numba_type, declared.fields)), declared.kind)
    return numba.from_dtype(np.dtype(declared))
