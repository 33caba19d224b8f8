# A user's environment, for scripts/test-package: the oldest that is promised, with only PyTorch.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
  - numpy
  - pytorch=2.6.*=cpu_*
