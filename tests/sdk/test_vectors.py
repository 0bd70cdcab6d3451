import json

import pytest

from brewhouse_cli.audit.checking import Checker
from tests.sdk.make_vectors import FOLDER, files

VECTORS = json.loads((FOLDER / "index.json").read_text())["vectors"]


def test_the_files_are_current():
    held = {file.name: file.read_text() for file in FOLDER.iterdir() if file.suffix != ".md"}
    assert held == files(), "Run python -m tests.sdk.make_vectors"


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["name"])
def test_verify_gives_each_its_verdict(vector, capsys):
    keys = [str(FOLDER / vector["keys"])] if "keys" in vector else []
    checker = Checker(keys, [FOLDER / vector["receipts"]] if "receipts" in vector else [], True)
    checker.check(FOLDER / vector["record"])
    assert (checker.finish() == 0) == (vector["verdict"] == "sound")
    found = json.loads(capsys.readouterr().out.splitlines()[-1])
    for name in ("verdict", "chance", "notTheBuiltIn"):
        assert found.get(name) == vector.get(name), found.get("problem")
