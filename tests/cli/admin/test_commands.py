"""`brewhouse login` and `brewhouse admin`, as a person types them."""

import io
import re

import pytest

from brewhouse.ids import new_id
from brewhouse.internal.v1.matchmaking_pb2 import MatchmakingNews
from brewhouse.v1.player_pb2 import GetAccountRequest
from brewhouse_server.outbox import MATCHMAKING_OUTBOX
from brewhouse_server.outbox.outboxes import set_aside_key
from tests.gateway.stage import private_game
from tests.support.waiting import wait_until


@pytest.fixture
def run(brewhouse):
    async def output_of(*arguments, status=0):
        ran = await brewhouse(*arguments)
        assert ran.status == status, ran.output
        return ran.output

    return output_of


@pytest.fixture
async def admin_id(run, stack):
    player_id = id_in(await run("login", "--name", "Operator"))
    assert "needs the role of admin" in await run("admin", "staff", status=1)
    assert "now an admin" in await run(
        "admin", "appoint", player_id, "--data-dir", stack.folder.path
    )
    return player_id


def id_in(output):
    return re.search(r"\b[a-z2-7]{24}\b", output)[0]


async def test_login_keeps_one_account_until_told_otherwise(run, wire):
    assert "brewhouse login" in await run("admin", "staff", status=1)
    first = id_in(await run("login", "--name", "Ada"))
    assert f"as Bea ({first})" in await run("login", "--name", "Bea")
    assert "--new" in await run("login", "--entry-code", "ANY", status=1)
    assert "control character" in await run("login", "--new", "--name", "A\tB", status=1)
    token = (await run("login", "--token")).strip()
    assert (await wire.value(GetAccountRequest(), token)).account.player.id == first

    assert "Signed out" in await run("login", "--sign-out", "--abandon")
    assert (await wire.ask(GetAccountRequest(), token)).reason == "TOKEN_REVOKED"
    second = id_in(await run("login"))
    assert len({first, second, id_in(await run("login", "--new"))}) == 3


async def test_an_admin_deals_with_a_report(run, cast, admin_id):
    rude, reporter = await cast.player("[bold]Rude"), await cast.player()
    report = await reporter.player.report_player(player_id=rude.player_id, comment="Look\x1b[2J")
    listed = await run("admin", "reports", "--about", rude.player_id)
    assert "[bold]Rude" in listed
    assert r"Look\x1b[2J" in listed

    await run("admin", "reset-name", rude.player_id)
    await run("admin", "ban", rude.player_id, "--reason", "Names")
    shown = await run("admin", "player", rude.player_id)
    assert "Rude" not in shown
    assert "yes: Names" in shown
    await run("admin", "unban", rude.player_id)
    await run("admin", "close-report", report.report_id)
    assert report.report_id not in await run("admin", "reports")

    await run("admin", "grant", reporter.player_id, "organiser")
    assert re.search(f"organiser +{reporter.player_id}", await run("admin", "staff"))
    acts = (await run("admin", "acts", "--last", 7)).splitlines()
    assert re.search(f"{admin_id} +OK +SetRole", acts[1])
    assert re.search(f"the operator +OK +SetRole .*{admin_id}", acts[7])


async def test_an_admin_looks_after_games_apps_ratings_and_messages(run, cast, admin_id):
    player = await cast.player()
    game_id = await private_game(player)
    assert f"{player.player_id}, not joined" in await run("admin", "game", game_id)
    assert "is called off" in await run("admin", "call-off", game_id)
    assert "call off" in await run("admin", "game", game_id)
    assert game_id not in await run("admin", "broken-games")
    assert re.search("Ratings changed +0", await run("admin", "rebuild-ratings"))

    app = (await player.app.register_app(display_name="App")).app
    await run("admin", "revoke-app", app.id)
    assert not (await player.app.list_apps()).apps[0].keys

    news = MatchmakingNews(id="n", player_id=player.player_id, invitation={"table_id": "stuck"})
    entry = ("m", news.SerializeToString(), "group", "notices", "problem", "It broke")
    await cast.store.call("XADD", set_aside_key(MATCHMAKING_OUTBOX.streams[0]), "*", *entry)
    message_id = re.search(r"(\S+) .*It broke", await run("admin", "set-aside"))[1]
    await run("admin", "retry", message_id)
    assert "No message with that id" in await run("admin", "retry", message_id, status=1)
    async for message in player.notice.watch_notices():
        if "stuck" in str(message):
            break


def code_in(output):
    return re.search(r"^\w{4}(-\w{4})+$", output, re.MULTILINE)[0]


async def test_codes_carry_an_account_from_one_terminal_to_another(run):
    assert "Not signed in" in await run("login", "--make-code", "device", status=1)
    ada = id_in(await run("login", "--name", "Ada"))
    recovery = code_in(await run("login", "--make-code", "recovery"))
    await run("login", "--sign-out")
    back = await run("login", "--code", recovery)
    assert f"as Ada ({ada})" in back
    assert "no recovery code now" in back
    assert "has been used" in await run("login", "--code", recovery, status=1)
    device = code_in(await run("login", "--make-code", "device"))
    await run("login", "--new", "--name", "Bo")
    assert f"as Ada ({ada})" in await run("login", "--code", device)
    assert "Bo (" in await run("login", "--list")


async def test_an_admin_looks_after_members(run, stack, tmp_path, monkeypatch):
    appointed = await run("admin", "appoint", "--new", "Chair", "--data-dir", stack.folder.path)
    await run("login", "--code", code_in(appointed))
    surname = new_id()[:10]
    invited = await run("admin", "invite", f"[b]Åsa {surname}")
    member = id_in(invited)
    listed = await run("admin", "members", surname)
    assert re.fullmatch(rf"ID +ROLE +HANDLE +NAME\n{member} +player +\[b]Åsa {surname}\n", listed)
    assert code_in(await run("admin", "recovery-code", member)) != code_in(invited)
    await run("admin", "export-member", member, "-o", file := tmp_path / "member.json")
    assert (surname in file.read_text(), file.stat().st_mode & 0o077) == (True, 0)

    monkeypatch.setattr("sys.stdin", io.StringIO("n\ny\n"))
    assert surname in await run("admin", "delete-member", member, status=1)
    assert await run("admin", "members", surname) == listed
    assert "is deleted" in await run("admin", "delete-member", member)
    assert await run("admin", "members", surname) == "No member matches.\n"


async def test_an_admin_voids_games(run, cast, admin_id):
    cheat = await cast.player()
    game_id = (await cheat.table.create_bot_game(opponents=["BOT_LEVEL_RANDOM"])).game_id
    await cheat.game.join_game(game_id=game_id, entropy=bytes(16))
    await cheat.game.resign_game(game_id=game_id)

    async def games():
        return (await cheat.history.list_player_games(player_id=cheat.player_id)).games

    await wait_until(games)
    assert "No finished game" in await run("admin", "void", "--all-of", admin_id, "--yes")
    assert "either" in await run("admin", "void", status=2)
    assert "1 game is void" in await run("admin", "void", game_id)
    assert "1 game is void" in await run("admin", "void", "--all-of", cheat.player_id, "--yes")
    assert (await games())[0].voided
