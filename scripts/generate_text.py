"""Write sdk/text/en.json: every sentence that the server sends, and the words inside them."""

import json
from pathlib import Path

from generated_files import ROOT, write_or_check

from brewhouse.rules.loading import BUILTIN_NAMES, builtin_editions
from brewhouse.text import ENGLISH
from brewhouse.text.phrases import PHRASES

FORMAT_VERSION = 1


def generate() -> dict[Path, str]:
    names = {
        card.name
        for name in BUILTIN_NAMES
        for ruleset in builtin_editions(name)
        for cards in (ruleset.forests, ruleset.potions, ruleset.creatures)
        for card in cards.values()
    }
    catalogue = {
        "formatVersion": FORMAT_VERSION,
        "language": "en",
        "sentences": dict(ENGLISH.templates),
        "phrases": PHRASES,
        "names": {name: name for name in sorted(names)},
    }
    return {ROOT / "sdk/text/en.json": json.dumps(catalogue, indent=2, ensure_ascii=False) + "\n"}


if __name__ == "__main__":
    write_or_check(__doc__, generate)
