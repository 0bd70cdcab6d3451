"""Times each kind of ruling and its revert in a large event: `python -m benchmarks.rulings`."""

import argparse
import asyncio
import statistics
import sys
import time
from collections import defaultdict
from typing import Any

from brewhouse.client import Client
from brewhouse.v1.tournament_view_pb2 import TournamentRound
from brewhouse_cli.tournament.demo import make_admin
from tests.support.stacks import InspectableStack
from tests.support.waiting import wait_until

TARGET_SECONDS = 1.0

_A_DAY = 86_400
_PATIENCE_SECONDS = 600


class Judge:
    """Keeps how long each ruling took to be answered, through the gateway."""

    def __init__(self, client: Client, tournament_id: str) -> None:
        self._calls, self._its = client.tournament, {"tournament_id": tournament_id}
        self.seconds: dict[str, list[float]] = defaultdict(list)

    async def rule(self, label: str, ruling: dict[str, Any], name: str = "") -> int:
        started = time.perf_counter()
        reply = await self._calls.make_ruling(
            **self._its, ruling=ruling, reason="A test.", name=name
        )
        self.seconds[label].append(time.perf_counter() - started)
        return reply.record.version

    async def rule_and_revert(self, ruling: dict[str, Any], name: str = "") -> None:
        [kind] = ruling
        version = await self.rule(kind, ruling, name)
        await self.rule(f"revert of {kind}", {"revert": {"version": version}})

    async def start_round(self, number: int) -> TournamentRound:
        """Once its games are made."""

        async def made() -> TournamentRound | None:
            round_ = (await self._calls.get_tournament_round(**self._its)).round
            return round_ if all(table.game_id for table in round_.tables) else None

        await self._calls.start_round(**self._its, round=number)
        return await wait_until(made, "the round's games", timeout=_PATIENCE_SECONDS)


def _result(round_: TournamentRound, table: TournamentRound.Table) -> dict[str, Any]:
    placings = [{"entrant": seat.entrant, "rank": at} for at, seat in enumerate(table.seats, 1)]
    return {"set_result": {"round": round_.number, "table": table.number, "placings": placings}}


async def measure(stack: InspectableStack, players: int, rounds: int) -> dict[str, list[float]]:
    """A judge enters each earlier round's results, and makes the other rulings in the last."""
    async with stack.client(grpc=True) as client:
        await make_admin(stack, client)
        settings = {"rounds": rounds, "manual_rounds": True, "grace_seconds": _A_DAY}
        event = (
            await client.tournament.create_tournament(name="Open", settings=settings)
        ).tournament
        rows = [{"name": f"Player {number}"} for number in range(players)]
        await client.tournament.import_roster(tournament_id=event.id, rows=rows)

        judge = Judge(client, event.id)
        first = round_ = await judge.start_round(1)
        for number in range(2, rounds + 1):
            for table in round_.tables:
                await judge.rule("set_result", _result(round_, table))
            round_ = await judge.start_round(number)
        for table in round_.tables[:5]:
            await judge.rule_and_revert(_result(first, first.tables[table.number - 1]))
            await judge.rule_and_revert({"add_time": {"table": table.number, "seconds": 60}})
            await judge.rule_and_revert({"replay": {"round": rounds, "table": table.number}})
            await judge.rule_and_revert({"rename": {"entrant": table.number}}, "Ada")
            await judge.rule_and_revert({"drop": table.seats[0].entrant})
            await judge.rule_and_revert({"disqualify": table.seats[1].entrant})
        # These reach every table, so the games follow after the answer.
        for ruling in (
            {"pause": {}},
            {"call_time": {"round": rounds}},
            {"unpair": {"round": rounds}},
        ):
            await judge.rule_and_revert(ruling)
        return judge.seconds


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=2)
    arguments = parser.parse_args()
    async with InspectableStack(sandbox=False) as stack:
        seconds = await measure(stack, arguments.players, arguments.rounds)
    print("ruling                  count    median   slowest")
    for label, each in seconds.items():
        print(f"{label:22}  {len(each):5}  {statistics.median(each):6.2f} s  {max(each):6.2f} s")
    if (slowest := max(map(max, seconds.values()))) >= TARGET_SECONDS:
        sys.exit(f"A ruling took {slowest:.2f} s, and the target is under {TARGET_SECONDS:g} s.")


if __name__ == "__main__":
    asyncio.run(main())
