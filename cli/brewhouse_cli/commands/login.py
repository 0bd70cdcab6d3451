"""`brewhouse login`: keeps a sign-in for the other commands."""

import asyncio
from typing import Annotated

import typer
from grpc import StatusCode

from brewhouse.client import CallError, Client
from brewhouse.errors import BrewhouseError
from brewhouse.v1.player_pb2 import Account
from brewhouse_cli.admin.wording import role_of, say, who
from brewhouse_cli.connection import DEFAULT_SERVER, ServerOption, connect, credential_file

app = typer.Typer(add_completion=False)


@app.command()
def login(
    name: Annotated[str, typer.Option(help="Your name. If you are signed in, it changes.")] = "",
    entry_code: Annotated[str, typer.Option(help="Sign in as a tournament's player.")] = "",
    new: Annotated[
        bool, typer.Option("--new", help="Replace the saved sign-in. A guest's is lost for good.")
    ] = False,
    token: Annotated[
        bool, typer.Option("--token", help="Print only a fresh access token, as for curl.")
    ] = False,
    sign_out: Annotated[
        bool, typer.Option("--sign-out", help="End the saved sign-in. A guest's is lost for good.")
    ] = False,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Sign in for the other commands, or show who is signed in."""
    if sign_out and (name or entry_code or new or token):
        raise typer.BadParameter("--sign-out goes with no other option but --server")

    async def work() -> None:
        async with connect(server, fresh=True) as client:
            account = None if new else await _resume(client)
            if sign_out:
                await _sign_out(client, account)
                return
            account = await _sign_in(client, account, name, entry_code)
            if token and client.credential:
                print(client.credential.access_token)
                return
        say(f"Signed in to {client.server} as {who(account.player)}. Role: {role_of(account)}.")
        if account.banned:
            say(f"This account is banned: {account.ban_reason}")

    asyncio.run(work())


async def _resume(client: Client) -> Account | None:
    """The account of the saved sign-in, with new tokens. None unless the server still knows it."""
    saved = credential_file(client.server).load()
    if saved is None:
        return None
    try:
        client.adopt(await client.player.refresh_token(refresh_token=saved.refresh_token))
    except CallError as error:
        if error.code is not StatusCode.UNAUTHENTICATED:
            raise
        typer.echo("The saved sign-in no longer works.", err=True)
        return None
    return (await client.player.get_account()).account


async def _sign_in(client: Client, account: Account | None, name: str, entry_code: str) -> Account:
    if entry_code and account:
        raise BrewhouseError(f"You are signed in as {who(account.player)}. To switch, add --new.")
    if entry_code:
        client.adopt(await client.player.sign_in_with_entry_code(entry_code=entry_code))
    elif account is None:
        await client.sign_in_as_guest(name)
    if name and (account or entry_code):
        await client.player.rename_player(display_name=name)
    return (await client.player.get_account()).account


async def _sign_out(client: Client, account: Account | None) -> None:
    if account:
        await client.player.sign_out()
    credential_file(client.server).forget()
    say(f"Signed out of {client.server}." if account else f"Not signed in to {client.server}.")
