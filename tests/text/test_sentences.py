import doctest
import re
from itertools import takewhile
from pathlib import Path
from string import Formatter

import pytest

from brewhouse import text
from brewhouse.rules import Action, Character, ChoiceKind, Manner, actions, events
from brewhouse.text import ENGLISH, Catalogue, catalogue
from brewhouse.text.forms import FORMS
from tests.rules.games import games
from tests.rules.position import (
    BERRY,
    CHEAP,
    FIRE,
    HERB,
    LEAF,
    SPRING,
    STONE,
    WATER,
    WIND,
    Position,
)

BOOKKEEPING = (events.TurnStarted, events.ChoiceOpened, events.ChoiceSettled, events.CreatureShown)


def fields(template):
    return [(name, form) for _, name, form, _ in Formatter().parse(template) if name]


def assert_well_formed(sentence):
    assert set(sentence.arguments) == {name for name, _ in fields(ENGLISH.templates[sentence.key])}
    assert "None" not in sentence.text
    if "seat" in sentence.arguments:
        assert f"Seat {int(sentence.arguments['seat']) + 1}" in sentence.text


def test_every_kind_of_action_and_state_has_words():
    labelled = set()
    for step in (step for game in games() for step in game.steps):
        rare = not isinstance(step.action, actions.Place) or step.action.pay
        if rare or step.before.round == 1:
            assert_well_formed(text.action_label(step.before, step.action))
            assert_well_formed(text.prompt(step.before))
            labelled.add(type(step.action))
    assert labelled == set(Action.__subclasses__())
    assert text.prompt(games()[0].undealt).key == "prompt.undealt"
    assert text.prompt(games()[0].states[-1]).key == "prompt.over"


def test_a_turns_actions_have_labels_that_differ():
    for step in (step for game in games(12) for step in game.steps[::5]):
        if not step.before.choices:
            labels = {text.action_label(step.before, action).text for action in step.legal}
            assert len(labels) == len(step.legal)


def test_every_event_but_the_bookkeeping_has_a_line():
    for ruleset, event in {(g.undealt.ruleset, event) for g in games() for event in g.events}:
        line = text.event_line(ruleset, event)
        assert (line is None) == isinstance(event, BOOKKEEPING)
        if line is not None:
            assert_well_formed(line)


def test_the_catalogue_covers_every_choice_and_manner():
    keys = {f"prompt.{kind}" for kind in ChoiceKind}
    keys |= {f"{kind}.{way}" for kind in ("action.place", "event.die_placed") for way in Manner}
    assert keys <= ENGLISH.templates.keys()


@pytest.mark.parametrize(
    ("face", "index", "pay", "label"),
    [
        (WATER, 0, None, "Place water on Forest 1 space 1: gather 4 Herbs"),
        (LEAF, 3, None, "Place leaf on Forest 1 space 4: train a Creature"),
        (LEAF, 2, BERRY, "Force leaf onto Forest 1 space 3: pay 1 Berry, no reward"),
        (LEAF, 0, BERRY, "Place leaf on Forest 1 space 1: pay 1 Berry to train a Creature instead"),
        (FIRE, 1, None, "Place fire on top of Forest 1 space 2: gather 2 Shrooms"),
        (
            WIND,
            1,
            None,
            "Place wind on Forest 1 space 2: take back your stone, then gather 2 Shrooms",
        ),
        (
            WIND,
            1,
            BERRY,
            "Place wind on Forest 1 space 2: take back your stone, "
            "and pay 1 Berry to train a Creature instead",
        ),
    ],
)
def test_a_placements_label_says_what_it_costs_and_gives(face, index, pay, label):
    position = Position(character=Character.TAMER)
    position.own("j")
    position.put(STONE, position.space(SPRING, 1))
    position.pool(face)
    position.stock(berry=1)
    action = actions.Place(face, position.space(SPRING, index), pay)
    assert text.action_label(position.state, action).text == label


def test_arguments_belong_to_no_language():
    position = Position()
    position.stock(herb=1, berry=2)
    label = text.action_label(position.state, *position.legal(actions.Brew))
    assert (label.key, label.text) == ("action.brew", "Brew cheap (3 VP): pay 1 Herb and 2 Berries")
    assert dict(label.arguments) == {
        "potion": "cheap",
        "points": "3",
        "payment": "herb:1,berry:2",
        "bonus": "",
    }


def test_a_turn_reads_as_sentences():
    position = Position()
    position.own("d")
    position.place(WATER, position.space(SPRING, 0))
    assert [text.event_line(position.ruleset, event).text for event in position.events[:3]] == [
        "Seat 1 places water on Forest 1 space 1.",
        "Seat 1 gains 3 Herbs.",
        "Seat 1 trades 1 Herb for 1 Berry (d).",
    ]


def test_cards_and_spaces_explain_themselves():
    position = Position()
    ruleset = position.ruleset
    assert text.potion_text(ruleset.potions[CHEAP]).text == (
        "Drink it to move a placed Forage die to an empty Forest space."
    )
    assert text.creature_text(ruleset.creatures[position.creature("q")]).text == (
        "At the end of each round, you may pay 1 Berry for 2 VP, or 2 Berries for 4 VP."
    )
    (trading,) = (space for space in ruleset.night if "trade" in space.choices)
    assert text.space_text(trading).text == (
        "Place a die here to trade an ingredient for another, up to 3 times."
    )


def test_a_name_is_never_read_as_a_template():
    lines = Catalogue({"won": "{name} on {space:location}"})
    said = lines.say("won", name="{space} %s", space="forest:2:A: {0}")
    assert said.text == "{space} %s on A: {0} space 2"


def test_changing_a_sentence_does_not_change_the_next_one():
    ENGLISH.say("action.take", ingredient=HERB, bonus="").text = "changed"
    assert ENGLISH.say("action.take", ingredient=HERB, bonus="").text == "Gather 1 Herb"


def test_the_manual_lists_every_form():
    manual = (Path(__file__).parents[2] / "docs" / "text.md").read_text("utf-8")
    assert set(re.findall(r"^\| `(\w+)` \|", manual, re.MULTILINE)) == set(FORMS)


def test_the_catalogues_example_runs():
    failed, attempted = doctest.testmod(catalogue)
    assert (failed, attempted) == (0, 1)


def test_a_label_names_whatever_creatures_add_to_an_action():
    kinds = set()
    for step in (step for game in games(24) for step in game.steps):
        own = list(takewhile(lambda event: not isinstance(event, events.RoundEnded), step.events))
        label = text.action_label(step.before, step.action)
        bonuses = label.arguments["bonus"].split(";")
        for event in own if step.before.turn_seat is not None else ():
            match event:
                case events.PointsGained():
                    assert f"points={event.points}" in bonuses
                case events.IngredientTraded() if not isinstance(step.action, actions.Trade):
                    assert f"ripen={event.give}" in bonuses
                case events.IngredientsGained() if "scorch" in label.key:
                    assert f"berry:{event.ingredients.berry}" in bonuses
                case events.ChoiceOpened() if isinstance(step.action, actions.Place):
                    named = [*bonuses, *label.arguments.get("effect", "train").split(";")]
                    assert all(choice.kind in named for choice in (event.choice, *event.queued))
        kinds |= {re.split("[=:]", bonus)[0] for bonus in bonuses}
    assert kinds == {"", "points", "ripen", "berry", "scorch", "gather"}
