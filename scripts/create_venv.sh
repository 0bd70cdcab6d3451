#!/bin/sh
# Creates .venv with a Python of 3.11 or newer, unless a working one is there. PYTHON picks one.
set -eu

recent() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

if recent .venv/bin/python && .venv/bin/python -c 'import pip' 2>/dev/null; then
    exit 0
fi

found=
for python in "${PYTHON:-python3}" python3 python3.14 python3.13 python3.12 python3.11 python \
    "${PYENV_ROOT:-${HOME:-}/.pyenv}"/versions/3.*/bin/python; do
    recent "$python" || continue
    found=$python
    if "$python" -m venv --clear .venv >/dev/null 2>&1; then
        exit 0
    fi
done

if [ -n "$found" ]; then
    echo "$found could not create .venv; install its venv module: sudo apt install python3-venv" >&2
elif [ "$(uname)" = Darwin ]; then
    echo "Brewhouse needs Python 3.11 or newer; install it with: brew install python" >&2
else
    echo "Brewhouse needs Python 3.11 or newer; install it with: sudo apt install python3.11-venv" >&2
fi
exit 1
