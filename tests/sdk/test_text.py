"""A translator who has only sdk/text/en.json misses nothing."""

import json
import re
from pathlib import Path
from string import Formatter

from brewhouse import text
from brewhouse.rules import Character, builtin_rulesets
from brewhouse.text import forms
from tests.rules.games import games

ROOT = Path(__file__).parents[2]
FILE = json.loads((ROOT / "sdk/text/en.json").read_text("utf-8"))


def test_the_server_can_send_no_key_that_the_file_lacks():
    makers = {
        file.relative_to(ROOT).as_posix()
        for folder in ("src", "services")
        for file in (ROOT / folder).rglob("*.py")
        if re.search(r"\b(Catalogue|Text)\(", file.read_text("utf-8"))
    }
    assert makers == {"src/brewhouse/text/catalogue.py", "src/brewhouse/text/english.py"}
    assert FILE["sentences"] == text.ENGLISH.templates


def sentences():
    for ruleset in builtin_rulesets().values():
        yield from map(text.potion_text, ruleset.potions.values())
        yield from map(text.creature_text, ruleset.creatures.values())
        yield from map(text.space_text, ruleset.day + ruleset.night)
        yield from (text.character_text(ruleset, character) for character in Character)
    for game in games(12):
        yield from filter(None, (text.event_line(game.undealt.ruleset, e) for e in game.events))
        for step in game.steps:
            yield from (text.action_label(step.before, step.action), text.prompt(step.before))


def test_translating_the_file_leaves_no_english_in_any_sentence(monkeypatch):
    def translated(template):
        return "".join(f"{{{name}}}" for _, name, _, _ in Formatter().parse(template) if name)

    arguments = {
        (form, sentence.arguments[name])
        for sentence in sentences()
        for _, name, form, _ in Formatter().parse(FILE["sentences"][sentence.key])
        if name
    }
    assert {form for form, _ in arguments} == {"", *forms.FORMS}
    monkeypatch.setattr(forms, "PHRASES", {k: translated(v) for k, v in FILE["phrases"].items()})
    for form, value in arguments:
        words = forms.FORMS.get(form, str)(value)
        assert words.rstrip("0123456789") in {"", *FILE["names"]}, (form, value)
