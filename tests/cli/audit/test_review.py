import json
import re

import pytest

from tests.game.games import ScriptedGame, joined, parsed, short_game


def test_a_review_is_told_in_words_and_in_json(brewhouse, save):
    name = save("game", short_game().record())

    told, review = brewhouse("review", name), json.loads(brewhouse("review", name, "--json").out)

    assert (told.status, told.err) == (0, "")
    assert re.search(r"As round 1 began +\d+% +\d+%\n +At the end +0% +100%\n", told.out)
    assert review["steps"][-1]["winChances"] == [0, 1]
    assert told.out.count("Better") == len(review["mistakes"])
    for mistake in review["mistakes"]:
        assert f"Version {mistake['version']}: Seat {mistake['seat'] + 1} gave up" in told.out
        assert f"Better  {mistake['betterLabel']['text']}" in told.out


def altered():
    lines = parsed(short_game().record())
    lines[4]["hash"] = lines[3]["hash"]
    return joined(lines)


@pytest.mark.parametrize(
    ("make", "status", "words"),
    [
        (altered, 1, "is not sound at version 4"),
        (lambda: joined(parsed(short_game().record())[:-1]), 1, "cut short"),
        (lambda: ScriptedGame().deal().record(), 1, "has not finished"),
        (lambda: "a shopping list", 2, "game can't be reviewed. It is not a game record"),
    ],
)
def test_a_file_that_has_no_review_is_refused_with_the_reason(brewhouse, save, make, status, words):
    ran = brewhouse("review", save("game", make()))
    assert (ran.status, ran.out) == (status, "")
    assert words in ran.err
