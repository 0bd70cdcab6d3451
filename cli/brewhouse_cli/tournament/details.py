"""A tournament's description, settings and staff, as text."""

from brewhouse.client import Client
from brewhouse.terminal import printable
from brewhouse.tournament.pairing.layout import MAX_PLAYERS
from brewhouse.tournament.spreadsheets import figure
from brewhouse.v1.game_setup_pb2 import TimeControl
from brewhouse.v1.tournament_log_pb2 import TournamentFormat, TournamentSettings
from brewhouse.v1.tournament_view_pb2 import Tournament
from brewhouse_cli.accounts import labels
from brewhouse_cli.times import seconds_text
from brewhouse_cli.tournament.display import advise, counted, headline, show


async def show_details(client: Client, tournament: Tournament) -> None:
    staff = {
        "Organiser": [tournament.organiser_id],
        "Co-organisers": list(tournament.co_organiser_ids),
        "Judges": list(tournament.judge_ids),
    }
    names = await labels(client, (each for ids in staff.values() for each in ids))
    names[tournament.app_id] = f"the app {tournament.app_id}"
    facts = _settings(tournament.settings)
    facts |= {role: [names.get(each, each) for each in ids] for role, ids in staff.items()}
    rows = (f"{topic:<15}{', '.join(filter(None, v))}" for topic, v in facts.items() if any(v))
    description = tournament.description.splitlines()
    show(headline(tournament), map(printable, description), map(printable, rows))
    advise(tournament)


def _settings(settings: TournamentSettings) -> dict[str, list[str]]:
    game, size = settings.game, settings.table_size
    kind = TournamentFormat.Name(settings.format).removeprefix("TOURNAMENT_FORMAT_").capitalize()
    by_place = ("/".join(map(figure, each.by_place)) for each in reversed(settings.points))
    return {
        "Format": [
            f"{kind} at tables of {size}",
            _if(settings.rounds, counted(settings.rounds, "round")),
            _if(settings.top_cut, f"then a knockout of the best {settings.top_cut}"),
            _if(
                size > 2 and (settings.top_cut or not settings.rounds),
                f"{settings.advancing} advancing from a table",
            ),
            _if(settings.games_per_series > 1, f"series of {settings.games_per_series} games"),
            _if(settings.third_place, "a game for third place"),
        ],
        "Points": [*by_place, f"{figure(settings.bye_points)} for a bye"] * bool(settings.rounds),
        "Entry": [
            "by invitation" if settings.invitation_only else "open",
            _if(settings.unlisted, "unlisted"),
            _if(settings.max_players < MAX_PLAYERS, f"at most {settings.max_players} players"),
            _if(settings.check_in_required, "check-in required"),
            _if(
                settings.late_entry_rounds,
                f"late entry until round {settings.late_entry_rounds + 1} is paired",
            ),
        ],
        "Rounds": [
            "started by a judge" if settings.manual_rounds else "automatic",
            _if(settings.round_seconds, f"limited to {seconds_text(settings.round_seconds)}"),
            _if(settings.break_seconds, f"breaks of {seconds_text(settings.break_seconds)}"),
        ],
        "Games": ["on cardboard"]
        if settings.cardboard
        else [
            f"{game.ruleset} ruleset",
            _if(game.characters, "with Characters"),
            _clock(game.time_control),
            _if(settings.grace_seconds, f"{seconds_text(settings.grace_seconds)} to join"),
            _if(game.rated, "rated"),
            _if(game.private, "private"),
        ],
    }


def _if(condition: object, text: str) -> str:
    return text if condition else ""


def _clock(clock: TimeControl) -> str:
    if clock.HasField("live"):
        return (
            f"{seconds_text(clock.live.bank_seconds)} plus {clock.live.increment_seconds}s a turn"
        )
    if clock.HasField("correspondence"):
        return f"{counted(clock.correspondence.days_per_turn, 'day')} a turn"
    return "no clock"
