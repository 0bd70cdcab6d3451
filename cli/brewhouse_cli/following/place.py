"""How far a follower has got, and the file that keeps that between runs."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import BaseModel, Field, ValidationError

from brewhouse.errors import BrewhouseError
from brewhouse.files import replacing


class Subject(BaseModel):
    """What is followed. A place in one subject would skip changes of another."""

    server: str
    player: str
    tournament: str
    app: str
    entries: bool

    def as_options(self) -> str:
        given = {name: value for name, value in self.model_dump().items() if value}
        return " ".join(f"--{name} {value}".removesuffix(" True") for name, value in given.items())


class LogPlace(BaseModel):
    position: int
    """Of the change that first named the game."""
    version: int = Field(default=0, ge=0, lt=1 << 32)
    hash: str = Field(default="", pattern="^([0-9a-f]{2})*$")


class Place(BaseModel):
    version: Literal[1] = 1
    reader: str
    """Who has read so far. Another may see private changes that this one has passed over."""
    subject: Subject
    cursor: str = ""
    logs: dict[str, LogPlace] = {}
    """By id, the games whose end has yet to be printed."""


@contextmanager
def kept_place(
    file: Path | None, reader: str, subject: Subject
) -> Iterator[tuple[Place, Callable[[], None]]]:
    """The place, and a function that saves it. No other run can use the file meanwhile."""
    if file is None:
        yield Place(reader=reader, subject=subject), lambda: None
        return
    file = file.resolve()

    def save() -> None:
        with _explained(file), replacing(file) as draft:
            draft.write(place.model_dump_json().encode())

    with ExitStack() as exits:
        with _explained(file):
            exits.enter_context(FileLock(f"{file}.lock", timeout=0))
            place = Place(reader=reader, subject=subject)
            if file.exists():
                place = Place.model_validate_json(file.read_bytes())
        if place.subject != subject:
            raise BrewhouseError(
                f"{file} is the place of `brewhouse follow {place.subject.as_options()}`. "
                "Give those options, or another file."
            )
        if place.reader != reader:
            raise BrewhouseError(
                f"{file} was read as {place.reader}, and this run is {reader}, who sees other "
                "changes. Sign in as before, or give another file."
            )
        try:
            yield place, save
        finally:
            # A run that was refused for a mistyped filter must not tie the file to it.
            if place.cursor:
                save()


@contextmanager
def _explained(file: Path) -> Iterator[None]:
    try:
        yield
    except Timeout as error:
        raise BrewhouseError(f"Another `brewhouse follow` is using {file}.") from error
    except OSError as error:
        raise BrewhouseError(f"Can't keep a place in {file}: {error.strerror}.") from error
    except ValidationError as error:
        raise BrewhouseError(f"{file} isn't a place that this release can read.") from error
