"""What any kind of notice says, by the fields that the kinds share."""

from typing import Any

from brewhouse.v1.notice_pb2 import Notice


def field_of(notice: Notice, name: str) -> Any:
    """None if its kind has no such field."""
    kind = notice.WhichOneof("kind")
    return getattr(getattr(notice, kind), name, None) if kind else None


def may_show(notice: Notice, only_tournament_id: str) -> bool:
    """A judge can issue an entry code, so its device may see nothing outside the tournament."""
    return only_tournament_id in ("", field_of(notice, "tournament_id"))


def subject_of(notice: Notice) -> str:
    """What it is about. A later notice about the same thing makes it stale."""
    names = ("table_id", "game_id", "tournament_id", "ticket_id")
    return next(filter(None, (field_of(notice, name) for name in names)), notice.id)
