# What scripts/test-platforms needs besides the project's own environment.
name: outback-platforms
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_impl_linux-aarch64=15
  - sysroot_linux-aarch64=2.39
  - qemu-execve-aarch64=10
  - libcxx-devel=22.1
