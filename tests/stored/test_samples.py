"""What each release stored. If one of these fails, its users would lose something on upgrading."""

import asyncio
import gzip
import json
import os
import shutil
from urllib.parse import quote

import pytest
from standardwebhooks import Webhook

from brewhouse.client import Credential
from brewhouse.record import Verdict, download_record, verify
from brewhouse.tournament.audit import audit_archive
from brewhouse.tournament.state import Phase
from brewhouse_gateway import keys
from brewhouse_gateway.players.accounts import Accounts
from brewhouse_server.store import Store
from tests.stored.make_sample import BY_POST, FOLDER, Outside, answer, brewhouse, play_round
from tests.support.changes import changes_for, changes_once
from tests.support.stacks import InspectableStack
from tests.support.waiting import wait_until
from tests.tournament.event import Event


@pytest.fixture(params=sorted(FOLDER.iterdir()), ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def expected(release):
    return json.loads(gzip.decompress((release / "expected.json.gz").read_bytes()))


@pytest.fixture
def deployment(release, tmp_path):
    """A folder with the release's `data` and `archive`."""
    shutil.unpack_archive(release / "deployment.tar.gz", tmp_path, filter="tar")
    return tmp_path


def cut_to(saved, now):
    """`now` without the fields that have been added since."""
    if isinstance(saved, dict) and isinstance(now, dict):
        return {name: cut_to(saved[name], now[name]) for name in saved if name in now}
    if isinstance(saved, list) and isinstance(now, list) and len(saved) == len(now):
        return list(map(cut_to, saved, now))
    return now


async def test_its_data_folder_and_archive_open_whole_and_play_goes_on(
    release, deployment, expected
):
    await check_deployment(release, deployment, expected, expected["answers"])


async def test_its_backup_is_restored_whole_and_play_goes_on(release, deployment, expected):
    shutil.rmtree(deployment / "data")
    environment = os.environ | {"BREWHOUSE_ARCHIVE_URL": str(deployment / "archive")}
    brewhouse("restore", release / "backup.zip", "--data-dir", deployment / "data", env=environment)
    # A restore adds its mark to the unfinished game.
    unmarked = [
        each for each in expected["answers"] if expected["unfinished_game_id"] not in str(each)
    ]
    await check_deployment(release, deployment, expected, unmarked)


@pytest.mark.slow
async def test_a_player_whom_it_banned_leaves_the_leaderboard(deployment, expected):
    """Its ban changed only the account."""
    ada_id, bo_id = (expected["refresh_tokens"][who].split(".")[1] for who in ("ada", "bo"))
    archive = {"BREWHOUSE_ARCHIVE_URL": str(deployment / "archive")}
    async with (
        InspectableStack(deployment / "data", settings=archive) as stack,
        Store(stack.redis_settings) as store,
        stack.client() as client,
    ):

        async def leaders_are(*player_ids):
            board = await client.rating.list_leaderboard(include_provisional=True)
            return {one for one in (ada_id, bo_id) if one in str(board)} == set(player_ids)

        async def swept():
            return await store.call("TTL", keys.swept("mend accounts")) > 3600

        await wait_until(swept)
        assert await leaders_are(ada_id, bo_id)
        await Accounts(store).stored.change(bo_id, lambda one: setattr(one, "ban_reason", "Rude."))
        await store.call("DEL", keys.swept("mend accounts"))
        await stack.restart(stack.gateways[0])
        await wait_until(lambda: leaders_are(ada_id))


def test_its_records_receipts_and_tournament_archive_are_sound(release):
    def verdicts(*arguments):
        lines = brewhouse("verify", "--json", "--key", release / "keys.json", *arguments)
        return [json.loads(line)["verdict"] for line in lines.splitlines()]

    receipts = ("--receipt", release / "receipts.jsonl")
    assert verdicts(release / "records.jsonl.gz", *receipts) == ["sound"] * 4
    assert verdicts(release / "tournament.zip") == ["sound"]


async def check_deployment(release, folder, expected, answers):
    archive = {"BREWHOUSE_ARCHIVE_URL": str(folder / "archive")}
    async with (
        Outside() as outside,
        InspectableStack(folder / "data", settings=outside.settings | archive) as stack,
        Event(stack) as event,
    ):
        people = {}
        for who, token in expected["refresh_tokens"].items():
            people[who] = client = await event.device()
            client.adopt(await client.player.refresh_token(refresh_token=token))
        for who, call, request, saved in answers:
            assert saved
            assert cut_to(saved, await answer(people[who], call, request)) == saved, call

        await check_feed(people["admin"], answers)
        ada, bo = people["ada"], people["bo"]
        assert "Eve" in log_in_with(release / "credential.json", stack.http_url, folder / "home")
        signed_in = await ada.player.sign_in(**await outside.proof(ada))
        assert signed_in.player.id == ada.player_id
        await check_ticket_and_webhook(stack, people, outside, expected)
        await check_members(people)
        await finish_tournament(event, people, expected["tournament_id"])
        findings = audit_archive(await event.save_archive(folder / "tournament.zip"))
        assert (findings.verdict, len(findings.games)) == (Verdict.SOUND, 2), findings.problem
        if release.name == "0.1.0":
            assert (findings.state.format_version, findings.state.pairing_version) == (1, 1)
            assert not any(game.create.HasField("first_seat") for game in findings.games)

        await asyncio.gather(*(one.play_out(expected["unfinished_game_id"]) for one in (ada, bo)))
        for game_id in (expected["unfinished_game_id"], expected["archived_game_id"]):
            assert verify(await download_record(ada, game_id)).sound


async def check_feed(admin, answers):
    (saved,) = (saved for _, call, _, saved in answers if call == "history.list_finished_games")
    cursors = [game["cursor"] for game in saved["games"]]
    changes = await changes_once(admin, lambda seen: {one.cursor for one in seen} >= {*cursors})
    for cursor in cursors:
        rest = changes[[one.cursor for one in changes].index(cursor) + 1 :]
        assert (await changes_for(admin, cursor))[: len(rest)] == rest


async def check_ticket_and_webhook(stack, people, outside, expected):
    async with stack.client(credential=Credential(expected["app_key"])) as backend:
        secret = (await backend.webhook.get_webhook()).webhook.secret
    assert secret == expected["webhook_secret"]

    waiting = (await people["dee"].matchmaking.get_my_ticket()).ticket
    await people["bo"].matchmaking.create_ticket(player_counts=[2], settings=BY_POST)
    game_id = await people["dee"].wait_for_match(waiting)
    await wait_until(lambda: outside.deliveries, "the webhook to hear of the match")
    assert game_id in str(Webhook(secret).verify(*outside.deliveries[0]))


async def check_members(people):
    ada, bo, admin = people["ada"], people["bo"], people["admin"].admin

    async def all_are_listed():
        listed = {each.player.id for each in (await admin.list_members()).accounts}
        return listed >= {each.player_id for each in people.values()}

    await wait_until(all_are_listed)
    assert [each.player.id for each in (await admin.list_members(query="bo")).accounts] == [
        bo.player_id
    ]
    for make in (ada.player.create_device_code, ada.player.create_recovery_code):
        reply = await bo.player.sign_in_with_code(code=(await make()).code)
        assert reply.player.id == ada.player_id
    await bo.player.set_handle(handle="bo_brews")
    await ada.friend.add_friend(
        player_id=(await ada.player.find_player(handle="bo_brews")).player.id
    )
    await bo.friend.add_friend(player_id=ada.player_id)
    assert (await ada.friend.list_friends()).total_size == 1
    table = (await ada.table.challenge_player(player_id=bo.player_id)).table
    assert (await bo.table.join_table(table_id=table.id)).table.game_id


async def finish_tournament(event, people, tournament_id):
    event.id, event.organiser = tournament_id, people["organiser"]
    event.calls = event.organiser.tournament
    event.players = {number: people[f"entrant {number}"] for number in range(1, 5)}
    await event.rule(revert={"version": (await event.rule(drop=1)).record.version})
    await play_round(event, 2)
    await event.until(lambda view: Phase(view.phase) is Phase.FINISHED)


def log_in_with(credential, server, home):
    (home / "credentials").mkdir(parents=True)
    shutil.copy(credential, home / "credentials" / f"{quote(server, safe='')}.json")
    return brewhouse("login", "--server", server, env=os.environ | {"BREWHOUSE_HOME": str(home)})
