"""`brewhouse backup-key`: the pair of keys that encrypts backups."""

from pathlib import Path
from typing import Annotated

import typer

from brewhouse.files import exists
from brewhouse_cli.backups.encryption import RECIPIENT, new_identity, read_identities
from brewhouse_cli.backups.failures import writing_to
from brewhouse_cli.stack.secret_files import write_privately

app = typer.Typer(add_completion=False)


@app.command()
def backup_key(
    file: Annotated[Path, typer.Argument(help="For the private key. One that exists is kept.")],
) -> None:
    """Make a private key that opens backups, and print the setting that encrypts them for it.

    Keep the file away from the server. Without it, those backups can't be restored.
    """
    with writing_to(file):
        if not exists(file):
            write_privately(file, new_identity())
    print(f"{RECIPIENT}={','.join(str(key.to_public()) for key in read_identities(file))}")
