"""Give the clients and verifiers the hash of every edition of the built-in rulesets."""

import json
import re
import sys
from pathlib import Path

from generated_files import ROOT, write_or_check

from brewhouse.game.built_in import EDITIONS_FILE
from brewhouse.rules.loading import BUILTIN_NAMES, builtin_editions

FILE = ROOT / "sdk/typescript/src/fairness/terms.ts"
ROWS = re.compile(r"(?<=RELEASED = new Map\(\[\n)(.*?)(?=\]\);)", re.DOTALL)


def generate() -> dict[Path, str]:
    hashes = {name: [one.hash.hex() for one in builtin_editions(name)] for name in BUILTIN_NAMES}
    rows = "".join(f"  {json.dumps(row)},\n" for row in hashes.items())
    before, old, after = ROWS.split(FILE.read_text())
    if lost := [found for found in re.findall(r"[0-9a-f]{64}", old) if found not in rows]:
        sys.exit(f"No edition has the hash {lost[0]} now. Keep it as docs/contributing.md says.")
    return {FILE: before + rows + after, EDITIONS_FILE: json.dumps(hashes, indent=2) + "\n"}


if __name__ == "__main__":
    write_or_check(__doc__, generate)
