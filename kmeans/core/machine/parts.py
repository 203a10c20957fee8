"""Compiling each function once.

Left to itself, numba turns every function into machine code, hands it to LLVM again with each caller, and
starts afresh when Python calls it too. Here a function becomes a *part*: LLVM code that is not yet optimised.
Only an *entry*, which Python calls, links its parts together and becomes machine code.
"""

import copy
import gc
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, Flags
from numba.core.environment import Environment
from numba.core.imputils import lower_builtin
from numba.core.registry import cpu_target
from numba.core.targetconfig import ConfigStack
from numba.core.typing.npydecl import parse_dtype, parse_shape
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.np.arrayobj import _empty_nd_impl, _parse_shape

Function = Callable[..., Any]

# They serve closures, `with`, whole-array arithmetic and listings of types, which compiled code here does without.
_IDLE_PASSES = {
    "annotate_types",
    "dump_parfor_diagnostics",
    "find_literally",
    "inline_closure_likes",
    "inline_inlinables",
    "literal_unroll",
    "LiteralPropagation",
    "make_function_op_code_to_jit_function",
    "nopython_rewrites",
    "with_lifting",
}


class Style(Flags):
    """How a part is compiled. numba compares its flags for every operator, so each style is one object."""

    __hash__ = object.__hash__

    def __eq__(self, other: object) -> bool:
        return self is other

    def copy(self) -> "Style":
        return self


def make_style(allocates: bool = False, inline: bool = False, fastmath: set[str] | None = None) -> Style:
    style = Style()
    style.nrt, style.forceinline, style.fastmath = allocates, inline, fastmath or False
    style.error_model = "numpy"
    style.no_compile = style.no_cpython_wrapper = style.no_cfunc_wrapper = True
    return style


class _Library(JITCodeLibrary):
    """Optimised in one go. numba would make two rounds of LLVM's passes before that."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _PartLibrary(_Library):
    """Code that is only ever linked into its callers, so it is neither optimised nor turned to machine code."""

    is_kernel = False

    def add_ir_module(self, module: Any) -> None:
        if self.is_kernel:  # LLVM would copy it into each caller, and unroll its loops again in each
            body = next(function for function in module.functions if not function.is_declaration)
            body.attributes.add("noinline")
        super().add_ir_module(module)

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """With all that it calls, each once. Callers go first, since the linker drops what is not called yet."""
        callees_first: dict[Any, None] = {}

        def visit(library: Any) -> None:
            for callee in library._linking_libraries if isinstance(library, _PartLibrary) else ():
                if callee not in callees_first:
                    visit(callee)
                    callees_first[callee] = None

        visit(self)
        module = super()._get_module_for_linking().clone()
        for callee in reversed(callees_first):
            module.link_in(JITCodeLibrary._get_module_for_linking(callee), preserve=True)
        return module


class _PartCompiler(Compiler):
    def define_pipelines(self) -> list:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [step for step in pipeline.passes if step[0].name() not in _IDLE_PASSES]
        pipeline.finalize()
        return [pipeline]


@cache
def _part(function: Function, kinds: tuple, style: Style) -> Any:
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = _PartLibrary(target.codegen(), function.__qualname__)
    library.is_kernel = not (style.nrt or style.forceinline)
    return _PartCompiler(typing, target, library, kinds, None, style, {}).compile_extra(function)


@contextmanager
def _without_collecting() -> Iterator[None]:
    """The compiler keeps most of what it makes, so looking for garbage in it is wasted."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


def _entry(part: Any) -> Any:
    """The part as machine code, in a wrapper for Python."""
    # Under a name of its own: numba keeps a wrapper's constants by name, and cached callers record the part's as empty.
    described, module = copy.copy(part.fndesc), part.library._final_module.clone()
    described.mangled_name += "_entry"
    described.env_name += "_entry"
    module.get_function(part.fndesc.mangled_name).name = described.mangled_name

    target, constants = part.target_context, Environment.from_fndesc(described)
    library = _Library(target.codegen(), described.qualname)
    library.enable_object_caching()
    library.add_llvm_module(module)
    for callee in part.library._linking_libraries:
        library.add_linking_library(callee)
    with target.push_code_library(library):
        target.create_cpython_wrapper(library, described, constants, part.call_helper, release_gil=True)
    entry_point = target.get_executable(library, described, constants)
    return part._replace(
        library=library, fndesc=described, environment=constants, entry_point=entry_point, metadata={}
    )


def entry_compiler(style: Style) -> type[Compiler]:
    """A `pipeline_class` for numba."""

    class EntryCompiler(Compiler):
        def compile_extra(self, function: Function) -> Any:
            with _without_collecting():
                return _entry(_part(function, tuple(self.state.args), style))

    return EntryCompiler


def _teach(name: Function, resolve: Callable[[tuple, dict], Any], emit: Function) -> None:
    """Where compiled code calls `name`, `resolve` gives the signature and `emit` writes the instructions."""

    class Template(AbstractTemplate):
        key, metadata = name, {"target": "cpu"}  # which puts it before numba's own

        def generic(self, arguments: tuple, named: dict) -> Any:
            return resolve(arguments, named)

        def get_impl_key(self, signature: Any) -> Function:
            return emit

    infer_global(name, types.Function(Template))
    lower_builtin(emit, types.VarArg(types.Any))(emit)


def link(
    name: Function, choose: Callable[[tuple], Function], style: Style, leading: tuple[int, ...] = ()
) -> None:
    """Where compiled code calls `name(...)`, it runs `choose(the arguments' types)(*leading, ...)`.

    Whole numbers are passed as `intp`, or a function would be compiled again for each kind of index.
    """

    def part_for(kinds: tuple) -> Any:
        return _part(choose(kinds), (types.intp,) * len(leading) + kinds, style)

    def resolve(arguments: tuple, named: dict) -> Any:
        parameters = list(inspect.signature(choose(arguments)).parameters.values())
        form = inspect.Signature(parameters[len(leading) :])
        given = form.bind(*arguments, **named).args
        kinds = tuple(types.intp if isinstance(kind, types.Integer) else kind for kind in given)
        return part_for(kinds).signature.return_type(*kinds).replace(pysig=form)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        part = part_for(signature.args)
        context.add_linking_libs([part.library])
        constants = [context.get_constant(types.intp, number) for number in leading]
        return context.call_internal(builder, part.fndesc, part.signature, [*constants, *values])

    _teach(name, resolve, emit)


def _allocate_in_line(name: Function, fill: int | None) -> None:
    """In a part, write out `name(shape, dtype)`, for which numba would compile a function or three."""

    def resolve(arguments: tuple, named: dict) -> Any:
        if named or not isinstance(ConfigStack.top_or_none(), Style):
            return None  # other people's code gets numba's own
        dtype = parse_dtype(arguments[1]) if arguments[1:] else types.float64
        return types.Array(dtype, parse_shape(arguments[0]), "C")(*arguments)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        shape = _parse_shape(context, builder, signature.args[0], values[0])
        array = _empty_nd_impl(context, builder, signature.return_type, shape)
        if fill is not None:
            cgutils.memset(builder, array.data, builder.mul(array.itemsize, array.nitems), fill)
        return array._getvalue()

    _teach(name, resolve, emit)


_allocate_in_line(np.empty, fill=None)
_allocate_in_line(np.zeros, fill=0)
