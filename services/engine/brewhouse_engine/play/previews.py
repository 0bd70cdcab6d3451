"""What a draft would lead to. It is worked out from what its player may see, with no seed."""

from collections.abc import Iterator

from brewhouse import rules, wire
from brewhouse.game.clocks import EntryTime
from brewhouse.game.game import Game
from brewhouse.game.lines import entry_lines
from brewhouse.v1.game_pb2 import ActionEffect, PreviewActionsResponse
from brewhouse.v1.log_pb2 import EntryContent
from brewhouse.wire.framing import field
from brewhouse_engine.games.views import Views
from brewhouse_engine.play import drafts


class _InOrder:
    def draw(self, label: str, sides: int) -> int:
        return 0


def preview(
    game: Game, seat: int, draft: list[rules.Action], at: EntryTime, with_text: bool
) -> bytes:
    """A serialized PreviewActionsResponse."""
    # Any cards will do for the hidden ones, and they give the deck its true size.
    shown = rules.guess_hidden(game.state.seen_by(seat), _InOrder())
    response = PreviewActionsResponse()
    for action, (after, outcome) in zip(draft, drafts.follow(shown, draft), strict=True):
        events = list(map(wire.encode_event, outcome.events))
        effect = response.effects.add(
            event_count=len(events),
            scores=_score_changes(shown, after, seat),
            forests=_control_changes(shown, after),
            draws=outcome.draws,
            passes=outcome.passes,
        )
        if with_text:
            content = EntryContent(seat=seat, action=wire.encode_action(action), events=events)
            effect.lines.extend(entry_lines(shown.ruleset, content))
        response.events.extend(events)
        response.final = outcome.final
        if not outcome.final:
            shown = after

    game = game.with_state(shown)
    legal = game.legal_actions()
    response.final_indexes.extend(
        index for index, action in enumerate(legal) if rules.foresee(shown, action, [action]).final
    )
    view = Views(game, at).whole(seat, with_text)
    return field(response.GAME_FIELD_NUMBER, view) + response.SerializeToString()


def _score_changes(
    before: rules.State, after: rules.State, viewer: int
) -> Iterator[ActionEffect.ScoreChange]:
    for seat, pair in enumerate(zip(rules.scores(before), rules.scores(after), strict=True)):
        old, new = (score.total - (0 if seat == viewer else score.potions) for score in pair)
        if old != new:
            yield ActionEffect.ScoreChange(seat=seat, before=old, after=new)


def _control_changes(
    before: rules.State, after: rules.State
) -> Iterator[ActionEffect.ControlChange]:
    for forest in after.row:
        old, new = rules.controller(before, forest), rules.controller(after, forest)
        if old != new:
            yield ActionEffect.ControlChange(forest=forest, before=old, after=new)
