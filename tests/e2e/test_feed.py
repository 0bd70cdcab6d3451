"""The feed beside the real engine: who learns of which game, and what a restore does to it."""

import itertools
import random

import pytest

from brewhouse.client import CallError, Credential
from brewhouse.v1 import history_pb2 as api
from brewhouse.v1.player_pb2 import ROLE_ADMIN, ROLE_ORGANISER
from tests.cli.backups.commands import brewhouse, start_game
from tests.gateway.stage import Cast
from tests.support.changes import changes_for, changes_once
from tests.support.waiting import wait_until


async def play(chance, game_id, players, *, moved):
    """Leaves it going on, or ends it."""
    for player in players:
        await player.game.join_game(game_id=game_id, entropy=bytes(16))
    for player in players if moved else ():
        game = (await player.game.get_game(game_id=game_id)).game
        if game.legal_actions:
            await player.game.submit_action(
                game_id=game_id, expected_version=game.version, action_index=0
            )
    if ends := chance.random() < 0.7:
        await players[0].game.resign_game(game_id=game_id)
    return ends


async def hold_event(organiser, players, judge, former):
    """Returns its id, and that of its one game."""
    calls = organiser.tournament
    made = await calls.create_tournament(name="Open", settings={"game": {"private": True}})
    its = {"tournament_id": made.tournament.id}
    await calls.name_judges(**its, player_ids=[former.player_id])
    await calls.name_judges(**its, player_ids=[judge.player_id])
    for player in players:
        await player.tournament.register_for_tournament(**its, name=player.player_id)
    await calls.start_round(**its, round=1)

    async def game_id():
        return (await calls.get_tournament_round(**its)).round.tables[0].game_id

    return made.tournament.id, await wait_until(game_id)


async def may_get(caller, game_id):
    try:
        return bool(await caller.game.get_game(game_id=game_id))
    except CallError as error:
        if error.reason not in ("GAME_NOT_FOUND", "TOURNAMENT_ONLY"):
            raise
        return False


async def test_each_caller_learns_of_exactly_the_games_that_get_game_shows(stack):
    chance = random.Random(1)
    async with Cast(stack) as cast:
        admin, organiser = [await cast.player(role=one) for one in (ROLE_ADMIN, ROLE_ORGANISER)]
        apps = [await organiser.app.register_app(display_name="App") for _ in range(2)]
        keys = [cast.client(credential=Credential(app.secret_key)) for app in apps]
        players = [await cast.player(app_id=one) for one in ("", "", *[apps[0].app.id] * 2)]
        players.append(await cast.player(app_id=apps[1].app.id))
        judge, former, stranger = [await cast.player() for _ in range(3)]

        ends, unshown = {}, set()
        for pair in itertools.combinations(players, 2):
            private, moved = chance.random() < 0.6, chance.random() < 0.7
            table = await pair[0].table.challenge_player(
                player_id=pair[1].player_id, settings={"private": private}
            )
            game_id = (await pair[1].table.join_table(table_id=table.table.id)).table.game_id
            ends[game_id] = await play(chance, game_id, pair, moved=moved)
            if not (private or moved):
                unshown.add(game_id)
        for host, entrants in ((keys[0], players[2:4]), (organiser, players[:2])):
            event_id, game_id = await hold_event(host, entrants, judge, former)
            ends[game_id] = False
        ruled = await organiser.tournament.make_ruling(
            tournament_id=event_id, ruling={"issue_code": 1}, reason="A flat battery."
        )
        lent = cast.client()
        lent.adopt(await lent.player.sign_in_with_entry_code(entry_code=ruled.code.code))

        def told(changes):
            return {(one.game_id, one.kind != api.CHANGE_KIND_STARTED) for one in changes}

        await changes_once(admin, lambda changes: told(changes) >= set(ends.items()))
        everything = [one for one in await changes_for(admin) if one.game_id in ends]
        filters = [{}, {"tournament_id": event_id}, {"player_id": players[0].player_id}]
        others = [judge, former, stranger, cast.client(), lent]
        for caller, fields in itertools.product(
            [admin, organiser, *keys, *players, *others], filters
        ):
            seen = {one.game_id for one in await changes_for(caller, **fields)} & ends.keys()
            asked = {
                one.game_id
                for one in everything
                if all(wanted in str(one.game) for wanted in fields.values())
            }
            allowed = {one for one in asked if await may_get(caller, one)}
            assert seen <= allowed
            # A lent device is a stranger to all that it does not ask for by its tournament.
            if caller is not lent or "tournament_id" in fields:
                assert seen >= allowed - unshown


@pytest.mark.slow
async def test_after_a_restore_a_reader_goes_back_and_ends_like_a_fresh_one(start_stack, tmp_path):
    archive, file = tmp_path / "archive", tmp_path / "backup.zip"
    archiving = {"BREWHOUSE_ARCHIVE_URL": str(archive), "BREWHOUSE_ARCHIVE_AFTER_SECONDS": "0"}
    old = start_stack(tmp_path / "old", settings=archiving)

    def count(changes, kind):
        return sum(change.kind == kind for change in changes)

    def is_whole(changes):
        kinds = api.CHANGE_KIND_FINISHED, api.CHANGE_KIND_CORRECTED, api.CHANGE_KIND_PLAYER_DELETED
        return [count(changes, kind) for kind in kinds] == [4, 1, 1]

    async with Cast(old) as cast:
        admin, ada = await cast.player(role=ROLE_ADMIN), await cast.player()

        async def finish():
            await admin.game.resign_game(game_id=(game_id := await start_game(admin)))
            return game_id

        first = await finish()
        kept = await changes_once(admin, lambda seen: count(seen, api.CHANGE_KIND_FINISHED))
        await brewhouse("backup", file, "--data-dir", tmp_path / "old")
        later = [await finish() for _ in range(3)]
        await admin.history.void_games(game_id=first)
        await ada.player.delete_account()
        mirror = await changes_once(admin, is_whole)
        await wait_until(lambda: all(any(archive.rglob(f"{one}.*")) for one in later), "archiving")

        def journal_has(text):
            files = (one for one in (archive / "journal").rglob("*") if one.is_file())
            return any(text.encode() in one.read_bytes() for one in files)

        await wait_until(lambda: journal_has(first) and journal_has(ada.player_id), "the journal")
    old.stop()

    await brewhouse("restore", file, "--data-dir", tmp_path / "new", **archiving)
    new = start_stack(tmp_path / "new", settings=archiving)
    async with new.client(credential=admin.credential) as reader:
        fresh = await changes_once(reader, is_whole)
        with pytest.raises(CallError) as refused:
            await changes_for(reader, mirror[-1].cursor)
        assert refused.value.reason == "FEED_REWOUND"
        back = refused.value.metadata
        mirror = [change for change in mirror if change.position <= int(back["position"])]
        assert mirror == kept
        assert mirror + await changes_for(reader, back["cursor"]) == fresh
