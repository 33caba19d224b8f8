name: outback
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Tools
  - cxx-compiler=2.0
  - gxx=15
  - sysroot_linux-64=2.28  # the oldest glibc that a build runs on
  - cmake=4.4
  - ninja=1.13
  - ccache=4.14
  - nodejs=24
  # Libraries. An unpinned fmt would drag LibTorch back to 2.8, so the code uses std::format.
  - pytorch=2.13.*=cpu_*  # with MKL on x86-64. It brings LibTorch, which must be the same build
  - eigen=5.0
  - tbb-devel=2023.1
  - libhwy=1.4
  - cli11=2.7
  - tomlplusplus=3.3
  - nlohmann_json=3.12
  - indicators=2.3
  - reproc-cpp=14.2
  - cpp-httplib=0.43
  - simdjson=4.6
  - cereal=1.3
  - openmpi=5.0
  - onnxruntime-cpp=1.24.*=*_cpu
  - onnx=1.22
  - xxhash=0.8
  # The Python package
  - python=3.11
  - numpy=2.4
  - nanobind=2.12
  - scikit-build-core=1.1
  - python-build=1.6
  - pip=26
  - gymnasium=1.2
  - pillow=12
  - tensorboard=2.20
  # Tests and benchmarks
  - gtest=1.17
  - rapidcheck=2023.4
  - benchmark=1.9
  - pytest=9.1
  - safetensors=0.8
  # Linters
  - clang-tools=22.1
  - clang-22=22.1  # holds clang-tidy's compiler headers, and builds the fuzzer
  - shellcheck=0.11
  - ruff=0.16
  - mypy=2.3
