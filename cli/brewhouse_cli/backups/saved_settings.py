"""The settings and ruleset files that go into a backup, and come out of one."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from dotenv import set_key

from brewhouse.files import replacing
from brewhouse.rules import RulesetError, load_ruleset
from brewhouse.rules.loading import extends_a_file
from brewhouse.rules.writing import as_toml
from brewhouse_cli.stack.secret_files import (
    SECRET_NAMES,
    format_variables,
    variables_in,
    write_privately,
)
from brewhouse_cli.stack.supervisor import WIRING

_RULESET_FILES = "BREWHOUSE_RULESET_FILES"
_OF_THIS_MACHINE = (
    *WIRING,
    *("BREWHOUSE_HOST", "BREWHOUSE_GRPC_PORT", "BREWHOUSE_HTTP_PORT", "BREWHOUSE_TLS_"),
    *("BREWHOUSE_SERVER", "BREWHOUSE_TOKEN", "BREWHOUSE_HOME"),
)


class SavedSettings(NamedTuple):
    text: str
    """Lines of NAME=value."""
    rulesets: Mapping[str, bytes]
    """Each file's content, by the path that it had."""

    @property
    def variables(self) -> dict[str, str]:
        return variables_in(self.text)

    def write(self, file: Path) -> None:
        """The rulesets go beside `file`, which names them there."""
        paths = {path: Path(path) for path in _ruleset_paths(self.variables)}
        for number, (path, content) in enumerate(self.rulesets.items(), 1):
            # Each has a folder, since two may have the same name.
            paths[path] = file.absolute().parent / "rulesets" / str(number) / Path(path).name
            paths[path].parent.mkdir(parents=True, exist_ok=True)
            with replacing(paths[path]) as out:
                out.write(content)
        write_privately(file, self.text)
        if self.rulesets:
            set_key(file, _RULESET_FILES, ",".join(map(str, paths.values())))


def portable_settings(variables: Mapping[str, str]) -> str:
    """The lines for those that would be right on another machine too, and are no secret."""
    return format_variables(
        {
            name: value
            for name, value in sorted(variables.items())
            if name.startswith("BREWHOUSE_")
            and not name.startswith((*_OF_THIS_MACHINE, *SECRET_NAMES))
        }
    )


def read_rulesets(variables: Mapping[str, str], say: Callable[[str], None]) -> dict[str, bytes]:
    """One that is missing is no reason to have no backup: Redis has each that a game has used."""
    found = {}
    for path in _ruleset_paths(variables):
        try:
            found[path] = Path(path).read_bytes()
            if extends_a_file(found[path]):
                # A restore puts it in another folder, where that file would not be found.
                found[path] = as_toml(load_ruleset(path)).encode()
        except OSError as error:
            say(f"The backup lacks the ruleset file {path}: {error.strerror}.")
        except RulesetError as error:
            say(f"The backup has {path} without the file that it extends. {error}")
    return found


def _ruleset_paths(variables: Mapping[str, str]) -> list[str]:
    return list(filter(None, map(str.strip, variables.get(_RULESET_FILES, "").split(","))))
