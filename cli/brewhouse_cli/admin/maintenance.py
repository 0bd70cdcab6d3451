"""The record of admins' acts, stuck messages, and ratings."""

import asyncio
from contextlib import aclosing
from typing import Annotated

import typer

from brewhouse.client import Client
from brewhouse.v1.admin_pb2 import AdminAct
from brewhouse_cli.admin.formatting import say_columns
from brewhouse_cli.connection import DEFAULT_SERVER, ServerOption, connect, run
from brewhouse_cli.output import say
from brewhouse_cli.times import utc_text

app = typer.Typer()

# A rebuild can outlast a deadline. A repeat with the same request id waits for the same rebuild.
_REBUILD_SECONDS = 3600


@app.command()
def acts(
    last: Annotated[int, typer.Option(min=1, help="How many to list.")] = 50,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """List what admins have done, newest first."""

    async def newest(client: Client) -> list[AdminAct]:
        found: list[AdminAct] = []
        async with aclosing(client.admin.list_admin_acts.pages()) as pages:
            async for page in pages:
                found += page.acts
                if len(found) >= last:
                    break
        return found[:last]

    rows = [
        (
            utc_text(act.time_ms),
            act.admin_id or "the operator",
            act.outcome or "cut off",
            f"{act.method.partition('.')[2]} {act.request}",
        )
        for act in run(server, newest, signed_in=True)
    ]
    say_columns([("TIME", "ADMIN", "OUTCOME", "ACT"), *rows])


@app.command()
def set_aside(server: ServerOption = DEFAULT_SERVER) -> None:
    """List the messages between services that kept failing."""
    reply = run(server, lambda client: client.admin.list_set_aside_messages(), signed_in=True)
    rows = [(each.id, utc_text(each.time_ms), each.group, each.problem) for each in reply.messages]
    if rows:
        say_columns([("ID", "TIME", "READER", "PROBLEM"), *rows])
    else:
        say("No message is set aside.")


@app.command()
def retry(
    message_ids: Annotated[
        list[str] | None, typer.Argument(help="From `brewhouse admin set-aside`.")
    ] = None,
    every: Annotated[bool, typer.Option("--all", help="Every message that it lists.")] = False,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Deliver set-aside messages again."""
    if bool(message_ids) == every:
        raise typer.BadParameter("give either the messages' ids or --all")

    async def work(client: Client) -> None:
        chosen = message_ids or [
            message.id for message in (await client.admin.list_set_aside_messages()).messages
        ]
        for message_id in chosen:
            await client.admin.retry_set_aside_message(message_id=message_id)
            say(f"Sent {message_id} again.")
        if not chosen:
            say("No message is set aside.")

    run(server, work, signed_in=True)


@app.command()
def rebuild_ratings(server: ServerOption = DEFAULT_SERVER) -> None:
    """Compute every rating again from the results, while play goes on."""

    async def work() -> None:
        async with connect(server, signed_in=True, retry_seconds=_REBUILD_SECONDS) as client:
            reply = await client.rating.rebuild_ratings()
        say_columns(
            [
                ("Rated games", f"{reply.game_count:,}"),
                ("Players", f"{reply.player_count:,}"),
                ("Ratings changed", f"{reply.changed_count:,}"),
            ]
        )

    asyncio.run(work())
