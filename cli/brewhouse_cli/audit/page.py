"""One page on a game, for an arbiter to send to both sides."""

from dataclasses import dataclass, field
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from brewhouse.client import CallError, Client
from brewhouse.record import Record, Report, download_record, read_records
from brewhouse.record.verifier import ruleset_of
from brewhouse.v1.log_pb2 import Create
from brewhouse_cli.accounts import display_names
from brewhouse_cli.audit.findings import describe, outcome
from brewhouse_cli.audit.odds import rolls_of
from brewhouse_cli.audit.replays import seat_name
from brewhouse_cli.audit.timeline import duration, steps_of
from brewhouse_cli.times import utc_text


@dataclass
class Case:
    """A record, and what only its server knows."""

    record: Record
    names: dict[str, str] = field(default_factory=dict)
    rulings: list[str] = field(default_factory=list)


async def fetch_case(client: Client, game_id: str) -> Case:
    await client.kept_keys()
    case = Case(next(read_records(await download_record(client, game_id, corrected=True))))
    create = case.record.entries[0].content.create if case.record.entries else Create()
    case.names = await display_names(client, (seat.player_id for seat in create.occupants))
    if create.tournament_id:
        try:
            listed = await client.tournament.list_rulings(tournament_id=create.tournament_id)
            made_ms = case.record.entries[0].content.time_ms
            case.rulings = [
                f"{utc_text(ruling.time_ms)}: {ruling.summary}"
                for ruling in listed.rulings
                if ruling.time_ms >= made_ms
            ]
        except CallError as error:
            case.rulings = [f"Its rulings can't be read: {error}"]
    return case


def page_of(case: Case, report: Report, whose_key: str) -> str:
    entries = case.record.entries[: report.version]
    seats = report.create.occupants if report.create else []
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {"duration": duration, "utc_text": utc_text}
    template = files(__package__).joinpath("page.html.jinja").read_text("utf-8")
    return environment.from_string(template).render(
        report=report,
        headline=describe(report, whose_key)[0],
        outcome=outcome(report),
        names=[case.names.get(s.player_id) or seat_name(s.player_id, s.bot_level) for s in seats],
        steps=steps_of(entries, ruleset_of(case.record)) if entries else [],
        rolls=rolls_of(entries, len(seats)),
        rulings=case.rulings,
    )
