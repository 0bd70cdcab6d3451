from tests.game.games import GAME_ID, ScriptedGame, finished_game, joined, parsed, short_game


def test_a_record_is_told_from_start_to_finish(brewhouse, save):
    ran = brewhouse("replay", save("game", short_game().record()), "--no-board")
    assert ran.status == 0
    assert "2  0:00.0  Seat 1 joins.\n3  0:00.0  Seat 2 joins.\n" in ran.out
    assert "made at 2027-01-15 08:00:00 UTC" in ran.out
    assert "0:01.0  Seat 1 resigns." in ran.out
    assert ran.out.endswith(f"Seat 2 wins with 0 VP.\n{' ' * 11}Seat 1 takes place 2 with 0 VP.\n")


def test_the_board_is_that_of_the_version_asked_for(brewhouse, save):
    contents = finished_game().contents()
    version = next(c.version for c in contents if any(e.round_started.round == 3 for e in c.events))
    name = save("game", finished_game().record())
    assert "Round 2 of 4" in brewhouse("replay", name, "--no-log", "--at", version - 1).out
    assert "Round 3 of 4" in brewhouse("replay", name, "--no-log", "--at", version).out
    assert "not been dealt" in brewhouse("replay", name, "--at", 2).out
    late = brewhouse("replay", name, "--at", 9_999)
    assert (late.status, late.out) == (1, "")
    assert f"last version is {len(contents)}" in late.err


def test_an_unsound_record_is_told_only_as_far_as_it_is_sound(brewhouse, save):
    lines = parsed(short_game().record())
    lines[4]["hash"] = lines[3]["hash"]
    ran = brewhouse("replay", save("game", joined(lines)))
    assert ran.status == 1
    assert "up to version 3" in ran.out
    assert "not sound at version 4" in ran.err


def test_one_game_of_several_must_be_chosen(brewhouse, save):
    name = save("games", ScriptedGame(game_id="first").record() + short_game().record())
    assert "--game" in brewhouse("replay", name).err
    assert "resigns" in brewhouse("replay", name, "--game", GAME_ID).out
    assert "no record of game third" in brewhouse("replay", name, "--game", "third").err


def test_what_is_neither_an_id_nor_a_file(brewhouse):
    ran = brewhouse("replay", "nonsense")
    assert ran.status == 2
    assert "neither a game's id nor a record" in ran.err
