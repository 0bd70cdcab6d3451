#!/bin/sh
# Builds the Dockerfile on a base made here, of Debian and the Dockerfile's version of Python, and
# runs the result as the image's own user. It needs root, and neither a Docker engine nor an image registry.
set -eu

if [ "$(id -u)" != 0 ]; then
    echo "debootstrap needs root: sudo make image-check" >&2
    exit 1
fi
scripts/require.sh debootstrap debootstrap
scripts/require.sh buildah buildah

work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT
export BUILDAH_ISOLATION=chroot
buildah() {
    command buildah --root "$work/storage" --runroot "$work/run" --storage-driver vfs "$@"
}

echo "Making a base image"
version=$(sed -n 's/^ARG BASE_IMAGE=.*python:\(.*\)-slim$/\1/p' Dockerfile)
python=$(scripts/fetch_python.sh "$version")
debootstrap --variant=minbase --include=ca-certificates \
    bookworm "$work/base" > "$work/log" || { tail "$work/log" >&2; exit 1; }
cp -a "${python%/bin/*}"/bin "${python%/bin/*}"/lib "$work/base/usr/local"
rm -rf "$work"/base/var/cache/apt/archives/*.deb
# Behind a proxy with its own authority, pip must trust what this machine trusts.
authorities=/etc/ssl/certs/ca-certificates.crt
cp "$authorities" "$work/base$authorities"
base=$(buildah from scratch)
buildah add --quiet "$base" "$work/base" /
buildah config --env "PIP_CERT=$authorities" "$base"
buildah commit --quiet --rm "$base" localhost/brewhouse-base > /dev/null

buildah build --pull-never --build-arg BASE_IMAGE=localhost/brewhouse-base -t localhost/brewhouse .

container=$(buildah from --pull-never localhost/brewhouse)
buildah run "$container" -- sh -ec '
    test "$(id -u)" = 10001
    test ! -w /opt/brewhouse
    brewhouse --help > /dev/null
    brewhouse simulate --games 5
    echo "$(brewhouse --version) runs on $(python3 --version) as user $(id -u); it adds $(du -sm /opt/brewhouse | cut -f 1) MB to its base."
'
