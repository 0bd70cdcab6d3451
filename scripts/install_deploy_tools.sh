#!/bin/sh
# Installs the servers that `make test-deploy` runs into the folder given, and nowhere else.
set -eu
prefix=$PWD/$1

conda=$(command -v micromamba || command -v mamba || command -v conda) || {
    echo "The deployment tests need micromamba, mamba or conda: see https://mamba.readthedocs.io" >&2
    exit 1
}
"$conda" create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge \
    kubernetes-server kubernetes-client etcd prometheus seaweedfs docker-compose nginx caddy

# conda-forge has no promtool. Debian's package is only unpacked, since it would start a server.
PATH=$prefix/bin:$PATH
command -v promtool > /dev/null && exit 0
if ! command -v apt-get > /dev/null; then
    echo "The deployment tests need promtool, which comes with Prometheus, on PATH." >&2
    exit 1
fi
download=$(mktemp -d)
trap 'rm -rf "$download"' EXIT
chmod 777 "$download"
cd "$download"
[ "$(id -u)" != 0 ] || apt-get update -qq
apt-get download -qq promtool 2> /dev/null || apt-get download -qq prometheus
dpkg-deb --extract ./*.deb .
cp usr/bin/promtool "$prefix/bin/"
