"""Write docs/errors.md from every list of reasons in the services."""

import importlib
import pkgutil
from pathlib import Path

from generated_files import ROOT, write_or_check

from brewhouse_server.reasons import Reason

SERVICES = ("brewhouse_gateway", "brewhouse_engine", "brewhouse_matchmaking")
HEAD = """\
# Errors

<!-- Written by scripts/generate_error_docs.py from the source. Run `make protos` to renew it. -->

A failed call has a gRPC status code, a sentence that you can show to a player, and a reason. Branch
on the reason, which never changes, and for one that you don't know, on the code. A failure with no
reason came from the network or a proxy: treat it as `UNAVAILABLE`.

| Protocol | The reason | When to retry, if the server knows |
| --- | --- | --- |
| gRPC, gRPC-Web | `google.rpc.ErrorInfo` in `grpc-status-details-bin` | `google.rpc.RetryInfo` |
| JSON | the same in `details`, and the header `brewhouse-reason` | the same, and `Retry-After` |
| An action on `Play` | `refusal.status.reason` | |
| The Python client | `CallError.reason` | `CallError.retry_after_seconds` |
"""


def lists_of_reasons() -> list[type[Reason]]:
    for service in SERVICES:
        package = importlib.import_module(service)
        for module in pkgutil.walk_packages(package.__path__, f"{service}."):
            if module.name.endswith(".reasons"):
                importlib.import_module(module.name)
    homes = ("brewhouse_server", *SERVICES)
    return sorted(
        Reason.__subclasses__(),
        key=lambda kind: (homes.index(kind.__module__.partition(".")[0]), kind.__name__),
    )


def generate() -> dict[Path, str]:
    lines = [HEAD]
    for kind in lists_of_reasons():
        title = kind.__name__.removesuffix("Reason")
        lines.append(f"## {title}\n")
        if kind.__doc__:
            lines.append(f"{kind.__doc__}\n")
        lines += ["| Reason | Code | What to do |", "| --- | --- | --- |"]
        lines += [f"| `{each.name}` | `{each.code.name}` | {each.advice} |" for each in kind]
        lines.append("")
    return {ROOT / "docs/errors.md": "\n".join(lines)}


if __name__ == "__main__":
    write_or_check(__doc__, generate)
