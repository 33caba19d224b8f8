# shellcheck shell=bash
# Sourced by the other scripts. Moves to the project's root and puts the conda environment on PATH,
# making it first if it is missing or environment.yml has changed. OUTBACK_ENV says where it is.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 1
prefix="${OUTBACK_ENV:-$PWD/.env}"

# ensure_environment FOLDER FILE makes one, unless it was made from that file as it now is.
ensure_environment() {
  local folder="$1" file="$2" stamp="$1/outback-environment.yml"
  local micromamba="${MAMBA_EXE:-micromamba}" conda="${CONDA_EXE:-conda}"
  cmp -s "$file" "$stamp" && return
  # Making an environment replaces the folder, so it must not be someone else's.
  if [[ $folder == "${OUTBACK_ENV:-}" && -n "$(ls -A "$folder" 2>/dev/null)" && ! -e "$stamp" ]]; then
    echo "OUTBACK_ENV names $folder, which holds other files. Name a new or empty folder." >&2
    exit 1
  fi
  local create
  if command -v "$micromamba" >/dev/null; then
    create=("$micromamba" create)
  elif command -v mamba >/dev/null; then
    create=(mamba env create)
  elif command -v "$conda" >/dev/null; then
    create=("$conda" env create)
  else
    echo "Outback's compiler and libraries come from conda-forge. Install micromamba, and run this again:" >&2
    echo "  https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html" >&2
    exit 1
  fi
  echo "Making the environment of $file in $folder" >&2
  rm -rf "$folder"
  "${create[@]}" --yes --quiet --prefix "$folder" --file "$file" >&2
  cp "$file" "$stamp"
}

# The page's linters and test runner.
install_packages() {
  [[ node_modules/.package-lock.json -nt package-lock.json ]] ||
    npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2
}

ensure_environment "$prefix" environment.yml

export PATH="$prefix/bin:$PATH" CXX="$prefix/bin/c++"
# The user's own come first, such as another LibTorch or MPI.
export CMAKE_PREFIX_PATH="${CMAKE_PREFIX_PATH:+$CMAKE_PREFIX_PATH:}$prefix"
export CMAKE_CXX_COMPILER_LAUNCHER=ccache
# With paths relative to the checkout, one build folder reuses what another has compiled.
export CCACHE_BASEDIR="${CCACHE_BASEDIR:-$PWD}"
# shellcheck disable=SC2034  # for the scripts that source this
jobs="${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}"
