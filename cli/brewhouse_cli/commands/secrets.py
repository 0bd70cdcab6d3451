"""`brewhouse secrets`: the keys and passwords that a deployment needs."""

from pathlib import Path
from typing import Annotated

import typer

from brewhouse.errors import BrewhouseError
from brewhouse.files import make_private, print_privately
from brewhouse_cli.output import say
from brewhouse_cli.stack.secret_files import (
    format_variables,
    new_secrets,
    read_variables,
    write_privately,
)

app = typer.Typer(add_completion=False)


@app.command()
def secrets(
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="A private file to write. Secrets that it has already are kept."
        ),
    ] = None,
) -> None:
    """Generate a deployment's secrets, as NAME=value lines."""
    if output is None:
        print_privately(format_variables(new_secrets()).rstrip())
        return
    try:
        added = _complete(output)
    except OSError as error:
        raise BrewhouseError(f"Can't write {output}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise BrewhouseError(f"{output} is not a UTF-8 text file; choose another.") from None
    if added:
        say(f"Wrote {', '.join(added)} to {output}. Keep a copy somewhere safe.")
    else:
        say(f"{output} has every secret already, and was left as it is.")


def _complete(file: Path) -> list[str]:
    """Adds the secrets that `file` lacks. Replacing one would sign every player out."""
    if file.exists() and not file.is_file():
        raise BrewhouseError(f"{file} is not a regular file; name one, or leave out --output.")
    text = file.read_text("utf-8") if file.exists() else ""
    present = read_variables(file) if text else {}
    missing = {name: value for name, value in new_secrets().items() if name not in present}
    if missing:
        kept = text.rstrip("\n") + "\n" if text else ""
        write_privately(file.resolve(), kept + format_variables(missing))
    make_private(file)
    return list(missing)
