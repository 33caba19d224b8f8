"""The optional packages: finding them, and saying how to get one that is missing."""

import importlib.metadata
import importlib.util
import os
import pathlib

from outback import _core

_PACKAGES = {"PIL": "pillow"}


def require(module: str, purpose: str) -> None:
    if importlib.util.find_spec(module) is None:
        package = _PACKAGES.get(module, module)
        raise ModuleNotFoundError(f"{purpose} needs {package}: pip install {package}", name=module)


def _folder_of(package: str) -> pathlib.Path | None:
    spec = importlib.util.find_spec(package)
    return pathlib.Path(spec.origin).parent if spec and spec.origin else None


def _onnx_runtime() -> str:
    folder = _folder_of("onnxruntime")
    found = sorted(folder.glob("capi/libonnxruntime.so*")) if folder else []
    return str(found[0]) if found else os.environ.get("OUTBACK_ONNXRUNTIME", "")


def _other_torch() -> str:
    """Two LibTorches cannot share a process, and code that is built for one misreads another."""
    version, folder = _core.libtorch
    if not version or (package := _folder_of("torch")) is None:
        return ""
    own = next((each.version for each in importlib.metadata.distributions(name="torch")), "?")
    library = (package / "lib/libtorch.so").resolve()
    is_ours = library == pathlib.Path(folder, "libtorch.so").resolve() and own.startswith(version)
    return "" if is_ours else own


HOST_LIBRARIES = {"OUTBACK_ONNXRUNTIME": _onnx_runtime(), "OUTBACK_OTHER_PYTORCH": _other_torch()}
_core.set_host_libraries(*HOST_LIBRARIES.values())
