# Only a LibTorch with CUDA, for `scripts/build cuda`. All else comes from environment.yml.
name: outback-cuda
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libtorch=2.10.*=cuda129_*
