"""The manifests as `kubectl apply -k` would send them."""

import functools
import subprocess

import yaml

from tests.support.tools import ROOT, tool

OVERLAYS = sorted(path.name for path in (ROOT / "deploy/k8s/overlays").iterdir())


@functools.cache
def build(folder):
    return subprocess.check_output([tool("kubectl"), "kustomize", ROOT / folder], text=True)


def resources(overlay, *kinds):
    """Fresh copies, by name, of an overlay's resources of these kinds."""
    found = yaml.safe_load_all(build(f"deploy/k8s/overlays/{overlay}"))
    return {each["metadata"]["name"]: each for each in found if each["kind"] in kinds}
