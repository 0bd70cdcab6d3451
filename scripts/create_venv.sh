#!/bin/sh
# Installs Brewhouse into .venv. Unless a working one is there, it is made with the Python that
# PYTHON names, or else with the newest that can install Brewhouse.
set -eu

NEWEST_TESTED=14

# Prints its rank, inode and path, or fails for a Python that can't run Brewhouse. The pinned
# libraries may have no wheels for one that is untested, so those rank last.
PROBE="
import ctypes, os, ssl, sys, sysconfig, zlib
if sys.version_info < (3, 11): sys.exit(1)
minor = sys.version_info.minor
tested = (
    minor <= $NEWEST_TESTED
    and sys.version_info.releaselevel == 'final'
    and sys.implementation.name == 'cpython'
    and not sysconfig.get_config_var('Py_GIL_DISABLED')
)
print(minor if tested else 0, os.stat(sys.executable).st_ino, sys.executable)
"

probe() {
    "$1" -c "$PROBE" 2>/dev/null
}

# Each once, the best first. Among equals, the order of PATH holds.
pythons() {
    IFS=:
    for folder in $PATH "${PYENV_ROOT:-${HOME:-}/.pyenv}"/versions/3.*/bin; do
        for python in "$folder"/python3 "$folder"/python3.1[1-9] "$folder"/python; do
            [ ! -x "$python" ] || probe "$python" || true
        done
    done | awk '!seen[$1, $2]++' | sort -s -k 1,1nr | cut -d ' ' -f 3-
}

install() {
    echo "Installing Brewhouse into .venv, with $(.venv/bin/python --version)"
    .venv/bin/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e .
}

if probe .venv/bin/python >/dev/null && .venv/bin/python -c 'import pip' 2>/dev/null; then
    install
    exit
fi

if [ -n "${PYTHON:-}" ] && probe "$PYTHON" >/dev/null; then
    found=$PYTHON
else
    [ -z "${PYTHON:-}" ] || echo "PYTHON=$PYTHON can't run Brewhouse, so another is used." >&2
    found=$(pythons)
fi

if [ "$(uname)" = Darwin ]; then
    problem="Brewhouse needs Python 3.11 or newer; install it with: brew install python"
else
    problem="Brewhouse needs Python 3.11 or newer; install it with: sudo apt install python3.11-venv"
fi
IFS='
'
pip_failed=
for python in $found; do
    if ! "$python" -m venv --clear .venv >/dev/null 2>&1; then
        problem="$python could not create .venv; install its venv module: sudo apt install python3-venv"
    elif install; then
        exit
    else
        pip_failed="pip could not install Brewhouse; its errors are above."
    fi
    # Left there, it would be taken for a working one next time.
    rm -rf .venv
done
echo "${pip_failed:-$problem}" >&2
exit 1
