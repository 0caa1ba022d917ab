# shellcheck shell=bash
# Sets $root, $cache, $toolchain, $build and $program, and defines the steps of set-up.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
cache=${ZOUAVE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/zouave}
[[ $cache == /* ]] || cache=$PWD/$cache
flavour=${ZOUAVE_TOOLCHAIN:-cpu}
sanitizer=${ZOUAVE_SANITIZER:-}
build=$root/build/$flavour${sanitizer:+-$sanitizer}
program=$build/bin/zouave

fail() {
  echo "zouave: $1" >&2
  exit 1
}

# shellcheck source=scripts/lib/micromamba.sh
source "$root/scripts/lib/micromamba.sh"

environment_file() {
  case $flavour in
    cpu) cat "$root/environment.yml" ;;
    cuda)
      # The V100 needs CUDA 12, which holds back GCC, libtorch and what is built against libtorch.
      sed -E 's/(libtorch)=.*/\1=2.10.0=cuda129_mkl*/; s/(mkl)=.*/\1=2025.3/; s/(libgrpc)=.*/\1=1.80.0/
        s/(libprotobuf)=.*/\1=6.33.5/; s/(gxx_linux-64)=.*/\1=14/' "$root/environment.yml"
      printf '  - %s\n' cuda-version=12.9 cuda-nvcc cuda-libraries-dev cuda-nvtx-dev \
        cuda-profiler-api cuda-cuobjdump
      ;;
    *) fail "ZOUAVE_TOOLCHAIN must be cpu or cuda" ;;
  esac
}

# environment_path NAME <FILE
environment_path() {
  echo "$cache/toolchains/$1-$(sha256sum | cut -c1-12)"
}

toolchain=$(environment_file | environment_path "$flavour")
export PATH=$toolchain/bin:$PATH

# install_environment NAME <FILE: installs a conda environment once, and prints its path.
install_environment() (
  local content prefix installer
  content=$(cat)
  prefix=$(environment_path "$1" <<<"$content")
  echo "$prefix"
  [[ $(uname -sm) == "Linux x86_64" ]] || fail "this needs Linux on x86-64"
  mkdir -p "$cache/toolchains"
  exec 9>"$prefix.lock"
  flock 9
  [[ -e $prefix/.complete ]] && exit
  installer=$(find_installer "$cache")
  echo "zouave: installing packages into $prefix; this takes a few minutes, once" >&2
  echo "$content" >"$prefix.yml"
  rm -rf "$prefix"
  # The override lets the CUDA build be made on a machine without a GPU.
  MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$cache/mamba} CONDA_OVERRIDE_CUDA=12.9 \
    "$installer" env create --yes --quiet --prefix "$prefix" --file "$prefix.yml" >&2
  touch "$prefix/.complete"
)

# Installs the toolchain, and makes it the one that CMake finds.
use_toolchain() {
  environment_file | install_environment "$flavour" >/dev/null
  export CC=$toolchain/bin/x86_64-conda-linux-gnu-gcc CXX=$toolchain/bin/x86_64-conda-linux-gnu-g++
  export CMAKE_PREFIX_PATH=$toolchain CMAKE_GENERATOR=Ninja CMAKE_CXX_COMPILER_LAUNCHER=ccache
  export CCACHE_DIR=$cache/ccache CCACHE_BASEDIR=$root
}

# build_targets TARGET...
build_targets() (
  use_toolchain
  mkdir -p "$build"
  exec 9>"$build/.lock"
  flock 9
  if [[ $(cat "$build/.toolchain" 2>/dev/null) != "$root $toolchain" ]]; then
    local options=(-DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG")
    if [[ $flavour == cuda ]]; then
      options+=(-DZOUAVE_WITH_CUDA=ON -DTORCH_CUDA_ARCH_LIST=7.0 -DCMAKE_CUDA_HOST_COMPILER="$CXX"
        -DCUDA_TOOLKIT_ROOT_DIR="$toolchain/targets/x86_64-linux")
    fi
    if [[ -n $sanitizer ]]; then
      options+=(-DZOUAVE_SANITIZER="$sanitizer" -DCMAKE_CXX_FLAGS_RELEASE="-O1 -DNDEBUG"
        -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22
        -DCMAKE_SYSROOT="$toolchain/x86_64-conda-linux-gnu/sysroot")
    fi
    cmake --fresh --log-level=ERROR -S "$root" -B "$build" "${options[@]}" >&2
    echo "$root $toolchain" >"$build/.toolchain"
  fi
  touch "$build/.started"
  cmake --build "$build" --parallel "$(nproc)" --target "$@" >&2
  mv "$build/.started" "$build/.built"
)

is_built() {
  [[ -x $program && -e $build/.built && -e $toolchain/.complete ]] &&
    [[ $(<"$build/.toolchain") == "$root $toolchain" ]] &&
    [[ -z $(cd "$root" && find CMakeLists.txt cmake include proto resources src web \
      -newer "$build/.built" -print -quit) ]]
}
