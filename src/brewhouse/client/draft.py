"""Actions that a player has chosen and not yet sent, and so can still undo."""

from time import monotonic
from typing import Self

from brewhouse.client.methods import new_request_id
from brewhouse.client.services import Services
from brewhouse.v1.actions_pb2 import Action
from brewhouse.v1.game_pb2 import Game, GetHintResponse, PreviewActionsResponse

_MOST_ACTIONS = 32


class Draft:
    """Made by `GameSession.draft`, and sent by `GameSession.submit`."""

    def __init__(self, services: Services, start: Game, include_text: bool) -> None:
        self.start = start
        """The view that the draft starts from."""
        self._calls = services.game
        self._include_text = include_text
        self._actions: list[Action] = []
        self._previews: list[PreviewActionsResponse] = []
        """After none of the actions, after the first, and so on."""
        self._length = 0
        self._id = new_request_id()
        self._deadline: float | None = None

    @classmethod
    async def begin(cls, services: Services, start: Game, include_text: bool) -> Self:
        draft = cls(services, start, include_text)
        draft._previews.append(await draft._preview_of([]))
        return draft

    @property
    def actions(self) -> list[Action]:
        return self._actions[: self._length]

    @property
    def preview(self) -> PreviewActionsResponse:
        """What the actions would do."""
        return self._previews[self._length]

    @property
    def game(self) -> Game:
        """The view to draw, and to choose the next action from."""
        return self.preview.game

    @property
    def final(self) -> bool:
        """Whether nothing can be added: the last action must be sent, or undone."""
        return self.preview.final or self._length == _MOST_ACTIONS

    @property
    def request_id(self) -> str:
        """The same until the actions change, so that sending them again gets the first answer."""
        return f"{self._id}-{self._length}"

    @property
    def seconds_left(self) -> float | None:
        """On the player's clock, which runs while they draft. None in an untimed game."""
        return None if self._deadline is None else max(0, self._deadline - monotonic())

    async def add(self, action: Action | int) -> None:
        """Adds one of `game.legal_actions`, given as itself or by its index.

        ABORTED if the game has moved on. After any error the draft is as it was.
        """
        actions = [
            *self.actions,
            self.game.legal_actions[action] if isinstance(action, int) else action,
        ]
        earlier = self._previews[: len(actions)]
        self._previews = [*earlier, await self._preview_of(actions)]
        self._actions, self._length, self._id = actions, len(actions), new_request_id()

    async def hint(self) -> list[GetHintResponse.Suggestion]:
        """What the expert would add next, best first. Only in a game against bots alone."""
        reply = await self._calls.get_hint(
            game_id=self.start.id,
            expected_version=self.start.version,
            actions=self.actions,
            include_text=self._include_text,
        )
        return list(reply.suggestions)

    def undo(self) -> bool:
        """Steps back, with no call. False if there is nothing to undo."""
        return self._step_to(self._length - 1)

    def redo(self) -> bool:
        """Steps forward again. False if nothing has been undone since the last `add`."""
        return self._step_to(self._length + 1)

    def _step_to(self, length: int) -> bool:
        if possible := 0 <= length <= len(self._actions):
            self._length = length
        return possible

    async def _preview_of(self, actions: list[Action]) -> PreviewActionsResponse:
        preview = await self._calls.preview_actions(
            game_id=self.start.id,
            expected_version=self.start.version,
            expected_hash=self.start.hash,
            actions=actions,
            include_text=self._include_text,
        )
        if deadline_time_ms := preview.game.clocks.deadline_time_ms:
            self._deadline = monotonic() + (deadline_time_ms - preview.game.server_time_ms) / 1000
        return preview
