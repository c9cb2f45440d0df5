"""How one kernel calls another: the callee becomes part of the caller.

numba optimises each function and makes machine code of it, and then does both again inside each
caller. Here a callee waits to be optimised in the kernel that Python calls, which halves the time
to compile. Nothing here is needed to understand the learning.
"""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Flags, compile_extra
from numba.core.registry import cpu_target
from numba.extending import lower_builtin, type_callable

from ai.compile import progress
from ai.compile.fingerprint import fingerprint, stamped


class _Fragment(JITCodeLibrary):  # type: ignore[misc]
    """Code that is linked into other code, and never run by itself."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def inline(name: Callable[..., Any], function: Callable[..., Any], is_inner: bool) -> None:
    """In a kernel, let a call of `name` stand for the body of `function`."""

    @cache
    def compiled(version: str, *kinds: Any) -> Any:
        progress.note(function)
        flags, context = Flags(), cpu_target.target_context
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.forceinline, flags.nrt, flags.error_model = is_inner, not is_inner, "numpy"
        library = _Fragment(context.codegen(), function.__qualname__)
        typing = cpu_target.typing_context
        code = stamped(function, version)
        return compile_extra(typing, context, code, kinds, None, flags, {}, library)

    def result(*kinds: Any) -> Any:
        return compiled(fingerprint(function), *kinds).signature.return_type

    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        code = compiled(fingerprint(function), *signature.args)
        context.add_linking_libs([code.library])
        return context.call_internal(builder, code.fndesc, signature, values)

    result.__signature__ = inspect.signature(function)  # type: ignore[attr-defined]
    type_callable(name)(lambda _: result)
    lower_builtin(name, types.VarArg(types.Any))(call)
