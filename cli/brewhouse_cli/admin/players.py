"""Roles, bans and reports."""

import asyncio
import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from brewhouse.client import Client
from brewhouse.v1.admin_pb2 import Report
from brewhouse.v1.player_pb2 import ReportReason, Role
from brewhouse_cli.admin.formatting import in_words, role_of, say_code, say_columns, who
from brewhouse_cli.connection import DEFAULT_SERVER, ServerOption, run
from brewhouse_cli.output import say
from brewhouse_cli.stack.data_folder import DEFAULT_DATA_DIR, DataFolder
from brewhouse_cli.times import utc_text

app = typer.Typer()

PlayerId = Annotated[str, typer.Argument(help="The player's id, which `brewhouse login` prints.")]


class RoleName(StrEnum):
    PLAYER = "player"
    ORGANISER = "organiser"
    ADMIN = "admin"


@app.command()
def appoint(
    player_id: PlayerId = "",
    new: Annotated[
        str, typer.Option(metavar="NAME", help="Make a new account, and print its code.")
    ] = "",
    data_dir: Annotated[
        Path | None,
        typer.Option(
            help="The folder of a running `brewhouse up`. Without it, BREWHOUSE_REDIS_ADDRESSES "
            f"and its kin are used if set, and otherwise {DEFAULT_DATA_DIR}."
        ),
    ] = None,
) -> None:
    """Make the first admin. It needs access to Redis, and no sign-in."""
    if bool(player_id) == bool(new):
        raise typer.BadParameter("give either a player's id or --new")
    # Imported here so that the other commands need not load a service.
    from brewhouse_gateway.admin.roles import appoint_admin, appoint_new_admin
    from brewhouse_gateway.players.accounts import player_view
    from brewhouse_server.settings import RedisSettings, load_settings
    from brewhouse_server.store import Store

    if data_dir or not os.environ.get("BREWHOUSE_REDIS_ADDRESSES"):
        os.environ.update(DataFolder(data_dir or DEFAULT_DATA_DIR).running_settings())

    async def work() -> None:
        async with Store(load_settings(RedisSettings)) as store:
            if new:
                account, code = await appoint_new_admin(store, new)
            else:
                account, code = await appoint_admin(store, player_id), ""
        say(f"{who(player_view(account))} is now an admin.")
        if code:
            say_code(code)

    asyncio.run(work())


@app.command()
def grant(
    player_id: PlayerId,
    role: Annotated[RoleName, typer.Argument(help="`player` takes a role away.")],
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Give a player a role."""
    number = Role.Value(f"ROLE_{role.name}")
    reply = run(
        server, lambda c: c.admin.set_role(player_id=player_id, role=number), signed_in=True
    )
    say(f"{who(reply.account.player)} now has the role of {role}.")


@app.command()
def staff(server: ServerOption = DEFAULT_SERVER) -> None:
    """List the admins and organisers."""
    accounts = run(server, lambda client: client.admin.list_staff(), signed_in=True).accounts
    rows = [(role_of(each), each.player.id, each.player.display_name) for each in accounts]
    say_columns([("ROLE", "ID", "NAME"), *rows])


@app.command()
def player(player_id: PlayerId, server: ServerOption = DEFAULT_SERVER) -> None:
    """Show a player's account."""
    reply = run(server, lambda c: c.admin.inspect_player(player_id=player_id), signed_in=True)
    account = reply.account
    say_columns(
        [
            ("Player", who(account.player)),
            ("Handle", account.player.handle or "none"),
            ("Role", role_of(account)),
            ("Joined", utc_text(account.create_time_ms)),
            ("App", account.app_id or "none"),
            ("Identities", ", ".join(each.issuer for each in account.identities) or "none"),
            ("Devices", str(len(account.devices))),
            ("Owns apps", ", ".join(reply.owned_app_ids) or "none"),
            ("Banned", f"yes: {account.ban_reason}" if account.banned else "no"),
        ]
    )


@app.command()
def ban(
    player_id: PlayerId,
    reason: Annotated[str, typer.Option(help="The player is shown it.")],
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Shut a player out, and resign their games."""
    reply = run(
        server, lambda c: c.admin.ban_player(player_id=player_id, reason=reason), signed_in=True
    )
    say(f"{who(reply.account.player)} is banned.")


@app.command()
def unban(player_id: PlayerId, server: ServerOption = DEFAULT_SERVER) -> None:
    """Let a banned player back in."""
    reply = run(server, lambda c: c.admin.unban_player(player_id=player_id), signed_in=True)
    say(f"{who(reply.account.player)} may play again.")


@app.command()
def reset_name(player_id: PlayerId, server: ServerOption = DEFAULT_SERVER) -> None:
    """Replace a player's name with a plain one."""
    reply = run(server, lambda c: c.admin.reset_player_name(player_id=player_id), signed_in=True)
    say(f"{player_id} is now called {reply.account.player.display_name}.")


@app.command()
def reports(
    about: Annotated[str, typer.Option(metavar="PLAYER_ID", help="All about one player.")] = "",
    closed: Annotated[bool, typer.Option("--all", help="Those that are closed too.")] = False,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Read the open reports, oldest first."""

    async def work(client: Client) -> None:
        count = 0
        async for page in client.admin.list_reports.pages(include_closed=closed, player_id=about):
            for report in page.reports:
                _say_report(report)
                count += 1
        say(f"{count or 'No'} {'' if closed or about else 'open '}report{'s' * (count != 1)}.")

    run(server, work, signed_in=True)


@app.command()
def close_report(
    report_id: Annotated[str, typer.Argument(help="From `brewhouse admin reports`.")],
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Mark a report as dealt with."""
    run(server, lambda client: client.admin.close_report(report_id=report_id), signed_in=True)
    say(f"Report {report_id} is closed.")


@app.command()
def revoke_app(
    app_id: Annotated[str, typer.Argument(help="From `brewhouse admin player`.")],
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Revoke every secret key of an app, and delete its webhook."""

    async def work(client: Client) -> None:
        # An update that changes nothing is how an app's owner or an admin reads it by id.
        found = (await client.app.update_app(app_id=app_id)).app
        for key in found.keys:
            await client.app.revoke_app_key(app_id=app_id, key_id=key.id)
        await client.webhook.delete_app_webhook(app_id=app_id)
        say(f"{found.display_name} ({app_id}) has no secret key now, and no webhook.")

    run(server, work, signed_in=True)


def _say_report(report: Report) -> None:
    reason = in_words(ReportReason.Name(report.reason), "REPORT_REASON_")
    say(f"Report {report.id}, {utc_text(report.create_time_ms)}{', closed' * report.closed}")
    rows = [
        ("  About", who(report.player)),
        ("  From", report.reporter_id),
        ("  Reason", reason),
        ("  Game", report.game_id),
        ("  Comment", report.comment),
    ]
    say_columns([row for row in rows if row[1]])
    say()
