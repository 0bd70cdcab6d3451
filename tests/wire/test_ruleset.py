import pytest

from brewhouse import wire
from brewhouse.rules import builtin_rulesets
from brewhouse.v1 import pieces_pb2
from tests.rules.position import Position


@pytest.mark.parametrize("ruleset", builtin_rulesets().values(), ids=str)
def test_every_id_is_explained(ruleset):
    message = wire.encode_ruleset(ruleset)
    assert (message.name, message.hash) == (ruleset.name, ruleset.hash)
    for cards, count in [(message.forests, 20), (message.potions, 32), (message.creatures, 36)]:
        assert [card.id for card in cards] == list(range(1, count + 1))

    spaces = [*message.day_spaces, *message.night_spaces]
    spaces += [space for forest in message.forests for space in forest.spaces]
    spaces += [card.space for card in message.creatures if card.HasField("space")]
    assert [space.id for space in spaces] == list(ruleset.spaces)
    for thing in [*spaces, *message.potions, *message.creatures, *message.characters]:
        assert thing.text.text.endswith(".")


def test_spaces_say_what_they_take_and_give():
    message = wire.encode_ruleset(Position().ruleset)
    herb, *_, creature = message.forests[0].spaces
    assert (herb.faces, herb.gives.herb, herb.unlimited) == ([pieces_pb2.FACE_LEAF], 1, False)
    assert (creature.choices, creature.HasField("gives")) == ([pieces_pb2.Choice.KIND_TRAIN], False)
    assert (message.day_spaces[0].faces, message.day_spaces[0].unlimited) == ([], True)
    assert [space.faces for space in message.day_spaces if space.clears_elements] == [
        [pieces_pb2.FACE_FIRE]
    ]
