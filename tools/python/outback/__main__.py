"""The `outback` command, which is the C++ program that comes in this package."""

import os
import sys
from pathlib import Path

from outback._extras import HOST_LIBRARIES


def main() -> None:
    program = Path(__file__).parent / "bin" / "outback"
    environment = os.environ | HOST_LIBRARIES
    # conda's ONNX Runtime needs conda's C++ runtime, and the program would load the system's first.
    runtime = Path(sys.base_prefix, "lib/libstdc++.so.6")
    if runtime.exists() and Path(sys.base_prefix, "conda-meta").exists():
        environment["LD_PRELOAD"] = f"{environment.get('LD_PRELOAD', '')} {runtime}".strip()
    os.execve(program, ["outback", *sys.argv[1:]], environment)


if __name__ == "__main__":
    main()
