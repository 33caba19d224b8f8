# A user's environment, for scripts/test-package: another Python and PyTorch, with ONNX.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pip
  - numpy
  - pytorch=2.10.*=cpu_*
  - onnx
  - onnxruntime=1.24.*=*_cpu
