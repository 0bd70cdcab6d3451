"""Words for people: labels, prompts, log lines and card texts, each a `Text` with a stable key.

`ENGLISH` has the game's sentences. A `Catalogue` of your own adds more in the same form.
"""

from brewhouse.text.cards import (
    character_text,
    creature_text,
    potion_text,
    scoring_texts,
    space_text,
)
from brewhouse.text.catalogue import Catalogue
from brewhouse.text.english import ENGLISH
from brewhouse.text.labels import action_label, prompt
from brewhouse.text.lines import event_line

__all__ = [
    "ENGLISH",
    "Catalogue",
    "action_label",
    "character_text",
    "creature_text",
    "event_line",
    "potion_text",
    "prompt",
    "scoring_texts",
    "space_text",
]
