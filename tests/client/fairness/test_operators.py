"""Each cheat is refused by the player's client, or else leaves nothing claimed that is false."""

import pytest

from brewhouse.client import CallError, Client, Credential
from brewhouse.record import read_receipts, verify
from brewhouse.v1.game_setup_pb2 import GameSettings
from tests.client.fairness import operators
from tests.client.fairness.operators import OPERATORS, VICTIM
from tests.game.games import GAME_ID, KEY


def device(url, folder):
    credential = Credential("token", player_id=VICTIM)
    return Client(url, credential=credential, proof_folder=folder, key_file=folder / "keys.json")


async def visit(url, folder, **options):
    async with device(url, folder) as client:
        async with client.play(GAME_ID, **options) as session:
            for _ in range(2):
                if game := await session.next_turn():
                    draft = await session.draft(game)
                    await draft.add(0)
                    await session.submit(draft)
            await session.keep_receipt()
        await client.game.list_rulesets()
    return session


async def outcome(operator, folder, **options):
    async with operator.serving() as url:
        try:
            for _ in range(2):
                await visit(url, folder, **options)
        except CallError as error:
            return error.reason
    report = verify(operator.record(), keys=[KEY.public], receipts=receipts_in(folder))
    return report.chance if report.sound else report.problem


def receipts_in(folder, kind="receipts"):
    return read_receipts(folder / f"{GAME_ID}.seat-1.{kind}.jsonl")


@pytest.mark.parametrize("kind", OPERATORS, ids=lambda kind: kind.__name__)
async def test_an_operator(kind, tmp_path):
    assert await outcome(kind(), tmp_path) == kind.expected


@pytest.mark.parametrize("kind", [operators.Grinds, operators.GrindsAPledge])
async def test_grinding_works_on_a_client_that_just_joins_and_nothing_is_claimed(kind, tmp_path):
    operator = kind()
    assert await outcome(operator, tmp_path, pledge=False) == "unproven"
    assert operator.script.back_to(operator.script.game.seats[1].join_version + 1)
    assert operator.got_its_dice()


@pytest.mark.parametrize("kind", [operators.ResignsForThem, operators.Grinds])
async def test_the_alarm_names_the_version_and_the_receipts_convict_the_server(kind, tmp_path):
    async with (operator := kind()).serving() as url:
        if kind is operators.ResignsForThem:
            await visit(url, tmp_path)
        with pytest.raises(CallError, match=r"changed this game at version \d+\. Your proof is in"):
            await visit(url, tmp_path)
    assert verify(operator.record(), receipts=receipts_in(tmp_path)).verdict == "unsound"


async def test_a_restore_that_the_log_lacks_excuses_nothing_on_any_visit(tmp_path):
    async with (operator := operators.FeignsARestore()).serving() as url:
        await visit(url, tmp_path)
        (tmp_path / f"{GAME_ID}.seat-1.progress.json").unlink()
        for words in ("said that it had restored this game", "changed this game"):
            with pytest.raises(CallError, match=words):
                await visit(url, tmp_path)
    assert verify(operator.record(), receipts=receipts_in(tmp_path)).verdict == "unsound"


async def test_a_receipt_that_came_with_an_alarm_proves_nothing_of_chance(tmp_path):
    async with (operator := operators.PlantsAReceipt()).serving() as url:
        with pytest.raises(CallError, match="changed this game"):
            await visit(url, tmp_path, pledge=False)
        await visit(url, tmp_path, pledge=False)
    report = verify(operator.record(), receipts=receipts_in(tmp_path))
    assert (report.verdict, report.chance) == ("sound", "unproven")


async def test_the_receipts_of_the_first_release_are_held_against_the_server(tmp_path):
    async with operators.ResignsForThem().serving() as url:
        await visit(url, tmp_path)
        (tmp_path / f"{GAME_ID}.seat-1.progress.json").unlink()
        with pytest.raises(CallError, match="changed this game"):
            await visit(url, tmp_path)


async def test_the_receipts_from_before_a_restore_are_kept(tmp_path):
    await outcome(operators.HonestRestore(), tmp_path)
    assert receipts_in(tmp_path, "before-restore.receipts")[-1].receipt.version > 5


@pytest.mark.parametrize("kind", [operators.RefusesThePledge, operators.ClaimsAnOldFormat])
async def test_no_entropy_is_sent_to_a_server_that_takes_no_pledge(kind, tmp_path):
    await outcome(operator := kind(), tmp_path)
    assert operator.script.game.version == 1


async def test_a_join_in_the_players_name_is_shown_as_made_elsewhere(tmp_path):
    async with operators.JoinsForThem().serving() as url:
        session = await visit(url, tmp_path)
    assert (session.made_elsewhere, session.entropy) == ([2], b"")
    assert not any(kept.entropy for kept in receipts_in(tmp_path))


async def test_the_player_is_asked_about_other_terms_and_a_strange_key(tmp_path):
    asked = []

    async def agree(question):
        asked.append(question)
        return True

    async with operators.SwitchesKeys().serving() as url:
        with pytest.raises(CallError, match="it has a rating at stake, and 2 seats"):
            await visit(url, tmp_path, chosen=GameSettings(), seat_count=3)
        for _ in range(2):
            await visit(url, tmp_path, chosen=GameSettings(), ask=agree)
    assert [question.topic for question in asked] == ["other_terms", "new_key"]
