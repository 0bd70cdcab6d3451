import pytest

from brewhouse.errors import BrewhouseError
from brewhouse_cli.backups.sources import from_folder
from brewhouse_cli.stack.data_folder import DataFolder


def test_a_folder_that_cannot_be_looked_into_is_not_called_missing(tmp_path):
    # Root may read anything, so a loop of links stands in for a lack of permission.
    (loop := tmp_path / "loop").symlink_to(loop)

    for path, words in ((loop, "symbolic links"), (tmp_path / "none", "not a data folder")):
        with pytest.raises(BrewhouseError, match=words), from_folder(DataFolder(path), print):
            pass
