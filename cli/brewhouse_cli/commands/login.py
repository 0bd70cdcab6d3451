"""`brewhouse login`: keeps a sign-in for the other commands."""

import asyncio
from enum import StrEnum
from typing import Annotated

import typer

from brewhouse.client import Client, CredentialFile
from brewhouse.errors import BrewhouseError
from brewhouse.files import print_privately
from brewhouse.v1.player_pb2 import Account
from brewhouse_cli.admin.formatting import role_of, who
from brewhouse_cli.connection import DEFAULT_SERVER, ServerOption, connect, credential_file, resume
from brewhouse_cli.output import say

app = typer.Typer(add_completion=False)

_EARLIER_IS_KEPT = "The earlier sign-in is kept: `login --list` shows it, and `--switch` uses it."
_NO_RECOVERY_CODE = "This account has no recovery code now: `login --make-code recovery` makes one."


class CodeKind(StrEnum):
    DEVICE = "device"
    RECOVERY = "recovery"


@app.command()
def login(
    name: Annotated[str, typer.Option(help="Your name. If you are signed in, it changes.")] = "",
    entry_code: Annotated[str, typer.Option(help="Sign in as a tournament's player.")] = "",
    code: Annotated[str, typer.Option(help="Sign in with a device or recovery code.")] = "",
    make_code: Annotated[
        CodeKind | None, typer.Option(help="Print a code for another device, or to write down.")
    ] = None,
    new: Annotated[
        bool, typer.Option("--new", help="Sign in afresh. The earlier sign-in is kept.")
    ] = False,
    show_kept: Annotated[
        bool, typer.Option("--list", help="Show every sign-in that is kept for this server.")
    ] = False,
    switch: Annotated[
        str, typer.Option(metavar="PLAYER_ID", help="Go back to a sign-in that is kept.")
    ] = "",
    token: Annotated[
        bool, typer.Option("--token", help="Print only a fresh access token, as for curl.")
    ] = False,
    sign_out: Annotated[
        bool, typer.Option("--sign-out", help="End the sign-in, unless it is an account's last.")
    ] = False,
    abandon: Annotated[
        bool, typer.Option("--abandon", help="With --sign-out, give up a guest's account for good.")
    ] = False,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Sign in for the other commands, or show who is signed in."""
    new, signs_in = new or bool(code), name or entry_code or code or new or switch or token
    if sum(map(bool, [sign_out, show_kept, make_code, signs_in])) > 1:
        raise typer.BadParameter(
            "--sign-out, --list and --make-code go with no other way to sign in"
        )
    if (switch and (new or entry_code)) or (code and entry_code):
        raise typer.BadParameter(
            "--switch goes with no --new and no code, and a code with no other"
        )
    if abandon and not sign_out:
        raise typer.BadParameter("--abandon goes only with --sign-out")

    async def work() -> None:
        async with connect(server, fresh=True) as client:
            file = credential_file(client.server)
            if show_kept:
                await _list(client, file)
            elif make_code:
                await _make_code(client, file, make_code)
            elif sign_out:
                await _sign_out(client, file, abandon)
            else:
                before = file.load()
                if switch:
                    await _switch(client, file, switch)
                elif before and not new and not await resume(client, file, file.kept()):
                    typer.echo("This server doesn't know the saved sign-in.", err=True)
                if code:
                    client.adopt(await client.player.sign_in_with_code(code=code))
                account = await _sign_in(client, name, entry_code)
                if code and not (account.identities or account.recovery_code_time_ms):
                    typer.echo(_NO_RECOVERY_CODE, err=True)
                if before and not switch and (new or before.player_id != client.player_id):
                    typer.echo(_EARLIER_IS_KEPT, err=True)
                _show(client, account, token)

    asyncio.run(work())


def _show(client: Client, account: Account, only_token: bool) -> None:
    if only_token and client.credential:
        print_privately(client.credential.access_token)
        return
    say(f"Signed in to {client.server} as {who(account.player)}. Role: {role_of(account)}.")
    if account.banned:
        say(f"This account is banned: {account.ban_reason}")


async def _sign_in(client: Client, name: str, entry_code: str) -> Account:
    resumed = client.credential is not None
    if entry_code and resumed:
        player = (await _account(client)).player
        raise BrewhouseError(f"You are signed in as {who(player)}. To switch, add --new.")
    if entry_code:
        client.adopt(await client.player.sign_in_with_entry_code(entry_code=entry_code))
    elif not resumed:
        await client.sign_in_as_guest(name)
    if name and (resumed or entry_code):
        await client.player.rename_player(display_name=name)
    return await _account(client)


async def _make_code(client: Client, file: CredentialFile, kind: CodeKind) -> None:
    if not await resume(client, file, filter(None, [file.load()])):
        raise BrewhouseError(f"Not signed in to {client.server}.")
    if kind is CodeKind.DEVICE:
        code, life = (await client.player.create_device_code()).code, "within ten minutes"
    else:
        code, life = (await client.player.create_recovery_code()).code, "until you make another"
    typer.echo(f"This code works once, {life}, on the Account page or with --code:", err=True)
    print_privately(code)


async def _list(client: Client, file: CredentialFile) -> None:
    kept, current = file.kept(), file.load()
    if not kept:
        say(f"No sign-in is kept for {client.server}.")
    for credential in kept:
        known = (await client.player.batch_get_players(player_ids=[credential.player_id])).players
        name = who(known[0]) if known else f"{credential.player_id}, whom this server doesn't know"
        say(f"{name}, in use" if credential == current else name)


async def _switch(client: Client, file: CredentialFile, player_id: str) -> None:
    theirs = [each for each in file.kept() if each.player_id == player_id]
    # A player can have two, as after using an entry code. The one in use is then the last resort.
    theirs.sort(key=lambda each: each == file.load())
    if not await resume(client, file, theirs):
        raise BrewhouseError(f"No sign-in that this server knows is kept for {player_id}.")


async def _sign_out(client: Client, file: CredentialFile, abandon: bool) -> None:
    if not await resume(client, file, filter(None, [file.load()])):
        if abandon:
            file.forget()
        say(f"Not signed in to {client.server}.")
        return
    account = await _account(client)
    if _is_only_key(account) and not abandon:
        raise BrewhouseError(
            f"This sign-in is the only key to {who(account.player)}. To play as somebody else and "
            "keep it, use --new. To give the account up for good, add --abandon."
        )
    await client.player.sign_out()
    file.forget()
    say(f"Signed out of {client.server}.")


def _is_only_key(account: Account) -> bool:
    """An entry code's device is no key: it opens one event, and a judge can issue another."""
    keys = [device for device in account.devices if not device.only_tournament_id]
    lasts = account.identities or account.recovery_code_time_ms
    return not lasts and [device.current for device in keys] == [True]


async def _account(client: Client) -> Account:
    return (await client.player.get_account()).account
