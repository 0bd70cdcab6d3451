import asyncio
import json
import shutil

import pytest

from brewhouse.game.signing import SigningKey
from brewhouse.record import NotARecordError
from brewhouse.tournament.archive import STREAM_FILE, game_file
from brewhouse.tournament.audit import audit_archive
from brewhouse.v1.log_pb2 import Create
from brewhouse.v1.tournament_view_pb2 import TOURNAMENT_PHASE_FINISHED
from tests.cli.conftest import brewhouse  # noqa: F401
from tests.record.forgeries import rigged_cards
from tests.tournament.event import Event
from tests.tournament.forgery import on_other_terms, repacked, rewritten, swap_first_and_last

FORGER = SigningKey(bytes(32))


@pytest.fixture(scope="module")
def _played(stack, tmp_path_factory):
    async def play():
        async with Event(stack) as event:
            await event.create(table_size=2, rounds=1)
            await event.enter_roster(4)
            tables = await event.start_round()
            await event.rule("A lost phone.", issue_code=1)
            for table in tables:
                await event.join(table)
                await event.concede(table)
            await event.until(lambda view: view.phase == TOURNAMENT_PHASE_FINISHED)
            path = tmp_path_factory.mktemp("archive") / "event.zip"
            return await event.save_archive(path, with_reasons=True)

    return asyncio.run(play())


@pytest.fixture
def archive(_played, tmp_path):
    return shutil.copy(_played, tmp_path / "event.zip")


def games(files):
    return [name for name in files if name != STREAM_FILE]


def in_stream(old, new):
    return lambda files: files.update({STREAM_FILE: files[STREAM_FILE].replace(old, new, 1)})


def without_lines(word):
    def change(files):
        lines = files[STREAM_FILE].splitlines(keepends=True)
        files[STREAM_FILE] = b"".join(line for line in lines if word not in line)

    return change


def swap_games(files):
    first, second = games(files)
    files[first], files[second] = files[second], files[first]


def change_a_game(files):
    files[games(files)[0]] = files[games(files)[0]].replace(b'"rank":2', b'"rank":1')


def unseal_a_game(files):
    lines = [json.loads(line) for line in files[games(files)[0]].splitlines()]
    del lines[-1]["seal"]
    files[games(files)[0]] = "".join(json.dumps(line) + "\n" for line in lines)


def test_an_untouched_archive_is_sound_with_its_own_key_pinned_and_no_other(archive):
    findings = audit_archive(archive)
    assert (findings.problem, len(findings.games)) == ("", 2)
    assert audit_archive(archive, keys=[findings.key]).problem == ""
    assert audit_archive(archive, keys=[FORGER.public]).verdict == "unknown_key"


def resaved(change):
    return lambda files: files.update({STREAM_FILE: change(files[STREAM_FILE])})


def cut_a_game(files):
    files[games(files)[0]] = files[games(files)[0]][:-40]


def cut_one_game_and_change_the_other(files):
    cut_a_game(files)
    files[games(files)[1]] = files[games(files)[1]].replace(b'"rank":2', b'"rank":1')


@pytest.mark.parametrize(
    ("change", "status", "words"),
    [
        (lambda files: files.update({".DS_Store": b"?"}), 0, "were not checked:\n    .DS_Store"),
        (resaved(lambda data: b"\n" + data + b"\n \n"), 0, ": SOUND"),
        (resaved(lambda data: data.decode().replace("\n", "\r\n").encode("utf-16")), 0, ": SOUND"),
        (resaved(lambda data: data[:-9]), 2, "UNREADABLE"),
        (lambda files: files.pop(games(files)[0]), 2, "UNREADABLE"),
        (cut_a_game, 2, "UNREADABLE"),
        (cut_one_game_and_change_the_other, 1, "NOT SOUND"),
    ],
)
def test_only_proof_makes_it_unsound(brewhouse, archive, change, status, words):  # noqa: F811
    ran = brewhouse("verify", repacked(archive, change))
    assert (ran.status, words in ran.out) == (status, True), ran.out


def test_an_erased_name_leaves_it_sound(archive):
    findings = audit_archive(repacked(archive, without_lines(b"Player 2")))
    assert findings.problem == ""
    assert "Player 2" not in findings.texts.values()


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (in_stream(b'"rank":2', b'"rank":1'), "doesn't say what its payload says"),
        (in_stream(b'"rank":2', b'"rank":1,"rank":2'), "is damaged"),
        (in_stream(b'"rank":2', b'"rank":2,"winner":true'), "is damaged"),
        (in_stream(b'{"event":', b'{"winner":2,"event":'), "is damaged"),
        (in_stream(b"Player 2", b"Player 9"), "not as it was recorded"),
        (in_stream(b"A lost phone.", b"Cheating."), "not as it was recorded"),
        (in_stream(b'{"note":{', b'{"note":[{'), "is damaged"),
        (in_stream(b'"byePoints":3.0', b'"byePoints":1' + b"0" * 400), "is damaged"),
        (without_lines(b'"issueCode"'), "chain is broken"),
        (without_lines(b'"finished"'), "signature"),
        (without_lines(b"{"), "no entries"),
        (lambda files: files.pop(games(files)[0]), "is missing"),
        (swap_games, "another game"),
        (change_a_game, "is not sound"),
        (unseal_a_game, "seal is missing"),
    ],
)
def test_an_edit_is_found(archive, change, problem):
    assert problem in audit_archive(repacked(archive, change)).problem


@pytest.mark.parametrize(
    ("kind", "change", "problem"),
    [
        ("game_ended", swap_first_and_last, "did not end as the tournament counted"),
        ("paired", lambda event: event.paired.tables.reverse(), "not what the seed gives"),
        ("ruling", lambda event: setattr(event, "actor_id", "x"), "Only the organiser or a judge"),
        ("created", lambda event: setattr(event.created.settings, "rounds", 2), "ends exactly"),
        ("created", lambda e: setattr(e.created.settings.game, "rated", True), "settings"),
        ("finished", lambda event: setattr(event, "time_ms", 1), "before the previous"),
    ],
)
def test_even_whoever_holds_the_key_cannot_sign_a_false_stream(archive, kind, change, problem):
    assert "signature" in audit_archive(rewritten(archive, kind, change)).problem
    assert problem in audit_archive(rewritten(archive, kind, change, FORGER)).problem


def test_what_this_release_cannot_judge_is_no_record(archive):
    def later(event):
        event.created.pairing_version = 99

    def later_ruling(event):
        event.ruling.ParseFromString(b"\xf8\x07\x01")

    with pytest.raises(NotARecordError, match="later release"):
        audit_archive(rewritten(archive, "created", later, FORGER))
    with pytest.raises(NotARecordError, match="later release"):
        audit_archive(rewritten(archive, "ruling", later_ruling, FORGER))
    with pytest.raises(NotARecordError, match="has no tournament"):
        audit_archive(repacked(archive, lambda files: files.pop(STREAM_FILE)))
    archive.write_bytes(archive.read_bytes()[:-30])
    with pytest.raises(NotARecordError, match="not a whole zip"):
        audit_archive(archive)


def less_time(create):
    create.join_deadline_time_ms -= 1000


@pytest.mark.parametrize(
    ("change", "cards", "problem"),
    [
        (lambda create: None, None, ""),
        (lambda create: None, rigged_cards(), "with other cards"),
        (less_time, None, "time to join"),
        (lambda create: setattr(create, "first_seat", 1), None, "not started by the seat"),
        (lambda create: setattr(create, "no_show_policy", 1), None, "stayed away"),
    ],
)
def test_every_table_must_play_on_the_same_terms(archive, change, cards, problem):
    def replace_one(files):
        name = games(files)[-1]
        files[name] = on_other_terms(files[name], change, cards)

    findings = audit_archive(repacked(archive, replace_one))
    assert (findings.verdict == "unsound", problem in findings.problem) == (bool(problem), True)


@pytest.fixture(scope="module")
def series(stack, tmp_path_factory):
    async def play():
        async with Event(stack) as event:
            await event.create(table_size=2, rounds=1, games_per_series=2)
            await event.enter_roster(2)
            await event.start_round()
            for count in (1, 2):
                view = await event.until(lambda view, n=count: is_made(view.round.tables[0], n))
                await event.join(view.round.tables[0])
                await event.concede(view.round.tables[0])
            await event.until(lambda view: view.phase == TOURNAMENT_PHASE_FINISHED)
            return await event.save_archive(tmp_path_factory.mktemp("series") / "event.zip")

    def is_made(table, count):
        return table.game_id and len(table.game_ids) == count

    return asyncio.run(play())


@pytest.mark.parametrize("game", [0, 1])
@pytest.mark.parametrize("first_seat", [0, 1, None])
def test_the_start_goes_round_a_series_and_no_other_starter_passes(series, game, first_seat):
    name = game_file(list(audit_archive(series).state.games)[game])

    def change(create):
        create.ClearField("first_seat")
        create.MergeFrom(Create(first_seat=first_seat))

    findings = audit_archive(
        repacked(series, lambda files: files.update({name: on_other_terms(files[name], change)}))
    )
    if first_seat == game:
        assert findings.verdict != "unsound"
    else:
        assert "was not started by the seat that the pairing gave" in findings.problem
