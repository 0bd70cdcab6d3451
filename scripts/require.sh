#!/bin/sh
# Usage: require.sh PROGRAM DEBIAN_PACKAGES [HOMEBREW_FORMULA]
# Installs a missing program where root can. Otherwise names the command that would.
set -eu

command -v "$1" >/dev/null && exit 0

if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    echo "Installing $1: apt-get install $2"
    # apt fails while another is running, so targets that run side by side take turns.
    exec 9<"$0"
    flock 9
    apt-get update -qq
    # shellcheck disable=SC2086  # a list of packages
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $2 >/dev/null 9<&-
elif [ "$(uname)" = Darwin ] && [ $# -ge 3 ]; then
    echo "This needs $1; install it with: brew install $3" >&2
    exit 1
else
    echo "This needs $1; install it with: sudo apt install $2" >&2
    exit 1
fi
