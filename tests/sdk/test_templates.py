import json
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent


@pytest.mark.parametrize("language", ["swift", "kotlin", "dart"])
def test_a_template_covers_the_public_api_and_the_details_of_errors(language, tmp_path):
    template = yaml.safe_load((ROOT / f"examples/mobile/{language}.gen.yaml").read_text("utf-8"))
    # The one plugin that is installed stands in for the language's own.
    template["plugins"] = [{"local": str(BIN / "protoc-gen-mypy"), "out": ".", "opt": "quiet"}]
    command = [BIN / "buf", "generate", "--template", json.dumps(template), "-o", tmp_path]
    subprocess.run(command, cwd=ROOT, check=True)
    folders = {file.parent.relative_to(tmp_path).as_posix() for file in tmp_path.rglob("*.pyi")}
    assert folders == {"brewhouse/v1", "google/rpc"}
    assert "class RetryInfo" in (tmp_path / "google/rpc/error_details_pb2.pyi").read_text("utf-8")
