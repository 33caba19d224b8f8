"""Knowing a bot by its content, so that stored games are never reused for another."""

import copyreg
import dis
import functools
import hashlib
import importlib.util
import io
import logging
import os
import pathlib
import random
import sys
import sysconfig
import threading
import types
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

_MOST_VALUES = 5_000_000
_LIBRARY_FOLDERS = (
    sysconfig.get_path("stdlib") + os.sep,
    os.path.dirname(__file__) + os.sep,
    "<frozen",
)
# These make no difference to which bot it is.
_INERT = (
    io.IOBase,
    logging.Logger,
    type(threading.Lock()),
    type(threading.RLock()),
    threading.local,
)


@dataclass
class Identity:
    """As the C++ reads it."""

    text: str
    files: list[str] = field(default_factory=list)  # that it names
    doubt: str = ""  # why it cannot be known again, if it cannot


def is_random_stream(value: object) -> bool:
    torch = sys.modules.get("torch")
    kinds = (random.Random, np.random.Generator, np.random.RandomState)
    return isinstance(value, kinds) or (torch is not None and isinstance(value, torch.Generator))


def identity_of(value: object, with_libraries: bool = True) -> Identity:
    """From its code, and all that the code can reach. An `identity` attribute stands for those.

    Without libraries, their parts are known by name alone, and an upgrade makes no difference.
    """
    walk = _Walk(with_libraries)
    try:
        return Identity("code=" + walk.digest(value).hex(), sorted(walk.files))
    except (_Opaque, RecursionError) as error:
        cause = error if isinstance(error, _Opaque) else "values that nest too deeply"
        doubt = f"it holds {cause}. To vouch for it, give it a string as its `identity` attribute"
        return Identity("code=unknown", doubt=doubt)


def name_of(value: object) -> str:
    name = getattr(value, "name", None) or getattr(value, "__name__", None)
    return name if isinstance(name, str) else type(value).__name__


def code_of(value: object) -> str:
    """A hash of its own code and of the files that it names. What cannot be read gets a new one."""
    identity = identity_of(value, with_libraries=False)
    if identity.doubt:
        warnings.warn(f"{name_of(value)} will not be known again: {identity.doubt}", stacklevel=1)
        return os.urandom(8).hex()
    files = (pathlib.Path(each).read_bytes() for each in identity.files)
    return _hash(identity.text.encode(), *map(_hash, files)).hex()


def description_of(value: object) -> str:
    return f"{name_of(value)} (code={code_of(value)})"


class _Opaque(Exception):
    pass


def _hash(*parts: bytes) -> bytes:
    digest = hashlib.blake2b(digest_size=8)
    for part in parts:
        digest.update(len(part).to_bytes(8) + part)
    return digest.digest()


def _is_library(file: str | None) -> bool:
    return file is None or file.startswith(_LIBRARY_FOLDERS) or "-packages" + os.sep in file


def _source_of(file: str | None) -> bytes:
    if file is None or not file.endswith(".py") or not os.path.isfile(file):
        return b""
    with open(file, "rb") as source:
        return source.read()


def _instructions(code: types.CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, types.CodeType):
            yield from _instructions(inner)


class _Walk:
    def __init__(self, with_libraries: bool) -> None:
        self._with_libraries = with_libraries
        self.files: set[str] = set()
        self._seen: dict[int, tuple[object, bytes]] = {}
        self._count = 0

    def digest(self, value: Any) -> bytes:
        self._count += 1
        if self._count > _MOST_VALUES:
            raise _Opaque(f"over {_MOST_VALUES:,} values")
        if type(value) is bytes:
            return _hash(value)
        if type(value) is str and _names_a_file(value):
            self.files.add(value)
        if type(value) in (type(None), bool, int, float, complex, str) or value is Ellipsis:
            return _hash(ascii(hex(value) if type(value) is int else value).encode())
        if id(value) not in self._seen:
            self._seen[id(value)] = value, b"itself"
            parts = [self.digest(part) for part in self._parts(value)]
            if isinstance(value, set | frozenset):
                parts.sort()
            self._seen[id(value)] = value, _hash(type(value).__name__.encode(), *parts)
        return self._seen[id(value)][1]

    def _parts(self, value: Any) -> Iterable[object]:
        torch = sys.modules.get("torch")
        if type(value) in (list, tuple, set, frozenset):
            return value  # type: ignore[no-any-return]
        if type(value) in (dict, types.MappingProxyType):
            return value.items()  # type: ignore[no-any-return]
        if isinstance(value, types.ModuleType):
            return self._module(value)
        if isinstance(vouched := getattr(value, "identity", None), str):
            return [vouched]
        if isinstance(value, type):
            return self._class(value)
        if isinstance(value, _INERT) or is_random_stream(value):
            return []
        if isinstance(value, types.FunctionType):
            return self._function(value)
        if isinstance(value, types.CodeType):
            return value.co_code, value.co_consts, value.co_names, value.co_exceptiontable
        if isinstance(value, types.MethodType):
            return value.__func__, value.__self__
        if isinstance(value, property):
            return value.fget, value.fset
        if isinstance(value, staticmethod | classmethod | functools._lru_cache_wrapper):
            return [value.__wrapped__]
        if isinstance(value, os.PathLike):
            return [os.fspath(value)]
        if isinstance(value, np.ndarray) and not value.dtype.hasobject:
            return str(value.dtype), value.shape, value.tobytes()
        if torch is not None and isinstance(value, torch.Tensor):
            flat = value.detach().cpu().to_dense().resolve_conj().flatten().clone()
            return str(value.dtype), tuple(value.shape), flat.view(torch.uint8).numpy()
        if torch is not None and isinstance(value, torch.jit.ScriptModule):
            return dict(value.state_dict()), [getattr(each, "code", "") for each in value.modules()]
        if torch is not None and isinstance(value, torch.nn.Module) and hasattr(value, "_orig_mod"):
            return [value._orig_mod]
        return self._pickled(value)

    def _library_part(self, module_name: str, name: str) -> tuple[object, ...]:
        package_name = module_name.partition(".")[0]
        if not self._with_libraries:
            return package_name, name
        version = str(getattr(sys.modules.get(package_name), "__version__", ""))
        file = getattr(sys.modules.get(module_name), "__file__", None)
        return module_name, name, version, _hash(_source_of(file))

    def _module(self, module: types.ModuleType) -> Iterable[object]:
        if module.__name__ != "__main__" and _is_library(getattr(module, "__file__", None)):
            return self._library_part(module.__name__, "")
        return [each for each in vars(module).items() if not each[0].startswith("__")]

    def _class(self, kind: type) -> Iterable[object]:
        module = sys.modules.get(kind.__module__)
        if kind.__module__ != "__main__" and _is_library(getattr(module, "__file__", None)):
            return self._library_part(kind.__module__, kind.__qualname__)
        return kind.__bases__, [
            (name, member)
            for name, member in vars(kind).items()
            if isinstance(member, types.FunctionType) or not name.startswith(("__", "_abc_"))
        ]

    def _function(self, function: types.FunctionType) -> Iterator[object]:
        is_library = _is_library(function.__code__.co_filename)
        if self._with_libraries or not is_library:
            yield from (function.__code__, function.__defaults__, function.__kwdefaults__)
        yield {name: each for name, each in vars(function).items() if name != "name"}
        for cell in function.__closure__ or ():
            yield None if cell == types.CellType() else cell.cell_contents
        if is_library:
            yield self._library_part(function.__module__ or "", function.__qualname__)
            return
        for instruction in _instructions(function.__code__):
            if instruction.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                yield function.__globals__.get(instruction.argval)
            elif instruction.opname == "IMPORT_NAME" and instruction.argval:
                spec = importlib.util.find_spec(instruction.argval.partition(".")[0])
                yield _source_of(spec.origin if spec else None)

    def _pickled(self, value: Any) -> Iterable[object]:
        try:
            reduce = copyreg.dispatch_table.get(type(value))
            parts = reduce(value) if reduce else value.__reduce_ex__(4)
        except Exception:
            raise _Opaque(f"a {type(value).__name__}, which cannot be read") from None
        if isinstance(parts, str):
            return [parts]
        return [list(part) if isinstance(part, Iterator) else part for part in parts]


def _names_a_file(text: str) -> bool:
    return text.isprintable() and not text.endswith(".log") and os.path.isfile(text)
