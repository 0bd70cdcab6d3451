"""A record's review, and its words."""

import asyncio
import sys
from collections.abc import Iterator
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from brewhouse.bots.review import Change, judge, review_game
from brewhouse.errors import BrewhouseError
from brewhouse.record import NotARecordError, Record, verify_record
from brewhouse.record.verifier import ruleset_of
from brewhouse.v1.game_pb2 import GameReview
from brewhouse_cli.audit.replays import choose_record, problem_in, seat_name

_ROW_HEADING = 22
_COLUMN = 8


def sound_record(path: Path, game_id: str | None) -> Record:
    """One that is right in every entry, though it may be unfinished."""
    try:
        record = choose_record(path, game_id)
    except NotARecordError as error:
        raise NotARecordError(f"{path} can't be reviewed. {error}") from error
    if problem := problem_in(verify_record(record)):
        raise BrewhouseError(problem)
    return record


def review_record(record: Record) -> GameReview:
    payloads = [entry.payload for entry in record.entries]
    with Progress(
        console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task("Reviewing", total=len(payloads))

        async def judging(change: Change) -> bytes:
            bar.update(task, completed=change.version)
            # Gives Ctrl-C its chance.
            await asyncio.sleep(0)
            return judge(change)

        return asyncio.run(review_game(ruleset_of(record), payloads, judging))


def review_lines(record: Record, review: GameReview) -> Iterator[str]:
    occupants = record.entries[0].content.create.occupants
    seats = [f"Seat {number}" for number in range(1, len(occupants) + 1)]
    names = (seat_name(one.player_id, one.bot_level) for one in occupants)
    yield f"Game {record.game_id}"
    yield ", ".join(f"{seat}: {name}" for seat, name in zip(seats, names, strict=True))
    if record.correction:
        yield record.correction.sentence
    yield ""
    yield _row("Chance of winning", seats)
    for step in review.steps:
        if heading := _milestone(record, step.version):
            yield _row(f"  {heading}", [f"{chance:.0%}" for chance in step.win_chances])
    yield "Gained or lost"
    yield _row("  By luck", [f"{swing.luck:+z.0%}" for swing in review.swings])
    yield _row("  By choice", [f"{swing.choice:+z.0%}" for swing in review.swings])
    yield ""
    yield "Costliest choices" if review.mistakes else "The expert finds no mistake."
    for mistake in review.mistakes:
        yield f"  Version {mistake.version}: {seats[mistake.seat]} gave up {mistake.cost:.0%}"
        yield f"    Played  {mistake.label.text}"
        yield f"    Better  {mistake.better_label.text}"
    if review.mistakes:
        faced = review.mistakes[0].version - 1
        yield ""
        yield f"To see the board before the first: brewhouse replay FILE --no-log --at {faced}"


def _milestone(record: Record, version: int) -> str:
    content = record.entries[version - 1].content
    if content.HasField("result"):
        return "At the end"
    rounds = (event.round_started.round for event in content.events)
    return next((f"As round {number} began" for number in rounds if number), "")


def _row(heading: str, cells: list[str]) -> str:
    return heading.ljust(_ROW_HEADING) + "".join(cell.rjust(_COLUMN) for cell in cells)
