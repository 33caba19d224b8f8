# What `scripts/build wheel` adds to environment.yml: the first Python with a stable ABI that nanobind can use.
name: outback-wheel
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - numpy
  - pip
  - nanobind=2.12
  - scikit-build-core=1.1
  - python-build=1.6
  - auditwheel=6.6
  - patchelf=0.17
