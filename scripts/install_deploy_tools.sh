#!/bin/sh
# Installs the servers that `make test-deploy` runs, from conda-forge, into the folder given.
set -eu

for conda in micromamba mamba conda; do
    if command -v "$conda" >/dev/null; then
        exec "$conda" create --yes --quiet --prefix "$PWD/$1" --override-channels -c conda-forge \
            kubernetes-server kubernetes-client etcd prometheus seaweedfs docker-compose
    fi
done
echo "The deployment tests need micromamba, mamba or conda: see https://mamba.readthedocs.io" >&2
exit 1
