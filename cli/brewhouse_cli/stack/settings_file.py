"""Takes up the settings that a data folder keeps for `brewhouse up`."""

import os
from pathlib import Path

from dotenv.parser import parse_stream

from brewhouse_server.settings import SettingsError

_PREFIXES = ("BREWHOUSE_", "AWS_")


def load_settings_file(file: Path) -> None:
    """Adds its variables to the environment, whose own come first. It need not exist."""
    for name, value in _read(file).items():
        if not os.environ.get(name):
            os.environ[name] = value


def _read(file: Path) -> dict[str, str]:
    try:
        with file.open(encoding="utf-8-sig", errors="surrogateescape") as text:
            lines = [line for line in parse_stream(text) if line.key or line.error]
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise SettingsError(f"Can't read {file}: {error.strerror}.") from None
    variables = {}
    for name, value, (source, first_line), _ in lines:
        if name is None or value is None or "\0" in source:
            number = first_line + source[: -len(source.lstrip())].count("\n")
            raise SettingsError(f"Line {number} of {file} is not NAME=value.")
        if not name.startswith(_PREFIXES):
            raise SettingsError(
                f"{name} in {file} is not a setting; each name starts with BREWHOUSE_ or AWS_."
            )
        paths = value.split(",") if name.endswith(("_FILE", "_FILES")) else []
        if not all(Path(path.strip()).is_absolute() for path in paths if path.strip()):
            # Each command would look for it in the folder that it was run from.
            raise SettingsError(f"{name} in {file} needs an absolute path, which starts with /.")
        variables[name] = value
    return variables
