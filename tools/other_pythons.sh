#!/usr/bin/env bash
# Runs the tests under other Pythons, each in a copy of the tree with an environment of its own.
# An argument is a version, such as 3.13, or an interpreter. The default is every version that
# pyproject.toml's classifiers name, but the one that `make test` uses.
set -euo pipefail
cd "$(dirname "$0")/.."

version_of() { "$1" -c 'import sys; print("%d.%d" % sys.version_info[:2])' 2>/dev/null; }

# Prints the first of its other arguments that is a Python of version $1 and can build extensions.
first_usable() {
  local version=$1 python
  local can_build='import ensurepip, os, sysconfig; os.stat(sysconfig.get_path("include") + "/Python.h")'
  for python in "${@:2}"; do
    if [ "$(version_of "$python")" = "$version" ] && "$python" -c "$can_build" 2>/dev/null; then
      "$python" -c 'import sys; print(sys.executable)'
      return
    fi
  done
  return 1
}

# Prints an interpreter of version $1: one that the machine has, or else one installed below build.
find_python() {
  local version=$1 prefix=$PWD/build/interpreters/$1 tool
  local installed=("${PYENV_ROOT:-$HOME/.pyenv}/versions/$version".*/bin/python)
  first_usable "$version" "python$version" "${installed[@]}" "$prefix/bin/python" && return
  for tool in micromamba mamba conda; do
    command -v $tool >/dev/null &&
      $tool create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
        "python=$version" >&2 &&
      first_usable "$version" "$prefix/bin/python" && return
  done
  return 1
}

lines=() failed=0 ran=0 asked=$#
if [ $# = 0 ]; then
  usual=$(version_of .venv/bin/python || version_of "${PYTHON:-python3}")
  lines+=("$usual: left to \`make test\`")
  versions=$(sed -n 's/.*Programming Language :: Python :: \(3\.[0-9]*\)".*/\1/p' pyproject.toml)
  set -- $(grep -vxF "$usual" <<<"$versions")
fi

for wanted in "$@"; do
  if [[ $wanted =~ ^3\.[0-9]+$ ]]; then
    python=$(find_python "$wanted") || python=
  else
    python=$(first_usable "$(version_of "$wanted")" "$wanted") || python=
  fi
  if [ -z "$python" ]; then
    lines+=("$wanted: SKIPPED, since no such Python with headers and venv was found or could be installed")
    # Only a Python that was asked for has to run.
    [ "$asked" = 0 ] || failed=1
    continue
  fi
  tree=build/python-$(version_of "$python")
  echo "==== $python in $tree"
  tools/copy_tree.sh "$tree"
  ran=1
  # The CUDA back end has no Python in it.
  if make -C "$tree" pytest PYTHON="$python" TESTS="${TESTS:---ignore=tests/cuda}"; then
    lines+=("$wanted: passed (pytest ${TESTS:---ignore=tests/cuda})")
  else
    lines+=("$wanted: FAILED")
    failed=1
  fi
done

printf 'Python %s\n' "${lines[@]}"
[ $ran = 1 ] && [ $failed = 0 ]
