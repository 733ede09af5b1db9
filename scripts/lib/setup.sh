# shellcheck shell=bash
# Shared by the scripts: installs what is missing, and builds. It prints to standard error only.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build_dir=${HE_BUILD_DIR:-$root/build}
packages_changed=

packages_of() {
  case $1 in
    build)
      echo gcc libc6-dev cmake ninja-build pkgconf libgmp-dev libmpfr-dev libssl-dev \
        libjansson-dev libedit-dev libcsv-dev libicu-dev libhts-dev zlib1g-dev \
        libopenmpi-dev openmpi-bin
      ;;
    test) echo check git binutils gnuplot-nox time python3 ;;
    slow) echo plink2 valgrind python3-pandas ;;
    bench) echo gnuplot-nox time ;;
    calibration) echo fplll-tools ;;
    package) echo dpkg-dev file ;;
    clang) echo clang libomp-dev libclang-rt-dev ;;
    lint) echo clang-format clang-tidy shellcheck python3-venv ;;
    coverage) echo gcovr ;;
    *) echo "unknown group of packages: $1" >&2 && return 1 ;;
  esac
}

is_installed() {
  [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | sort -u | head -n 1)" = installed ]
}

apt_install() {
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  # A broken source elsewhere in the list should not stop the packages that we can get.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "$@"
}

# ensure_packages GROUP...
ensure_packages() {
  local group name names wanted=() missing=()
  for group in "$@"; do
    names=$(packages_of "$group") || return 1
    for name in $names; do wanted+=("$name"); done
  done
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    [ -e "$build_dir/CMakeCache.txt" ] ||
      echo "This needs your system's equivalents of these Debian packages: ${wanted[*]}" >&2
    return 0
  fi
  for name in "${wanted[@]}"; do is_installed "$name" || missing+=("$name"); done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing ${missing[*]}" >&2
  packages_changed=yes
  apt_install "${missing[@]}" </dev/null >&2 ||
    echo "Could not install them. If the build fails, run: apt-get install ${missing[*]}" >&2
}

# Debian has no ruff, so its makers' wheel goes into the build folder.
run_ruff() {
  local version=0.17.5
  local venv=$build_dir/ruff-$version
  if [ ! -x "$venv/bin/ruff" ]; then
    python3 -m venv "$venv" && "$venv/bin/pip" install --quiet --disable-pip-version-check \
      "ruff==$version" >&2 || return 1
  fi
  "$venv/bin/ruff" "$@"
}

configure_project() {
  local generator=()
  if [ ! -e "$build_dir/CMakeCache.txt" ] && command -v ninja >/dev/null; then
    generator=(-G Ninja)
  fi
  cmake -S "$root" -B "$build_dir" --log-level=WARNING "${generator[@]}" "$@" >&2
}

# build_target TARGET: quiet if there is nothing to do.
build_target() {
  cmake --build "$build_dir" --parallel "$(getconf _NPROCESSORS_ONLN)" --target "$1" </dev/null |
    sed -u -E '/^ninja: no work to do|Re-checking globbed|Built target/d' >&2
  return "${PIPESTATUS[0]}"
}

# Builds every library and program. Any arguments go to CMake.
build_project() {
  if [ $# -gt 0 ] || [ -n "$packages_changed" ] || [ ! -e "$build_dir/cmake_install.cmake" ]; then
    configure_project "$@" || return 1
  fi
  build_target programs
}
