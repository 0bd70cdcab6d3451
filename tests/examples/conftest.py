import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
RELEASES = sorted((ROOT / "tests/stored/samples").iterdir())


@pytest.fixture(params=[None, *RELEASES], ids=lambda release: release.name if release else "today")
def root(request, tmp_path_factory):
    """The examples, guides and protos of today or of a release. All meet today's server."""
    if request.param is None:
        return ROOT
    folder = tmp_path_factory.mktemp("release")
    shutil.unpack_archive(request.param / "programs.tar.gz", folder, filter="tar")
    return folder
