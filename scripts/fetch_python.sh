#!/bin/sh
# Usage: fetch_python.sh 3.14
# Prints the path of that Python, which it first installs into .tools: conda-forge's build if there
# is a conda, and otherwise the one that uv downloads. Both are optimised, and work when moved.
set -eu
prefix=$PWD/.tools/python$1

if [ -x "$prefix/bin/python3" ]; then
    :
elif conda=$(command -v micromamba || command -v mamba || command -v conda); then
    "$conda" create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "python=$1" >&2
elif uv=$(command -v uv || command -v .venv/bin/uv); then
    export UV_PYTHON_INSTALL_DIR="$PWD/.tools/uv"
    "$uv" python install --quiet --no-bin "$1" >&2
    python=$("$uv" python find --system --managed-python "$1")
    ln -sfn "${python%/bin/*}" "$prefix"
else
    echo "Fetching Python $1 needs micromamba, mamba, conda or uv. \`make install\` brings uv." >&2
    exit 1
fi
echo "$prefix/bin/python3"
