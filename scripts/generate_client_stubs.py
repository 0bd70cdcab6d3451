"""Write the types of the Python client's services, from the generated protobuf code."""

import subprocess
import sys
from pathlib import Path

from generated_files import ROOT, write_or_check
from google.protobuf.message import Message

from brewhouse.client.descriptors import methods_by_service

TARGET = ROOT / "src/brewhouse/client/services.pyi"
HEAD = """\
# Written by scripts/generate_client_stubs.py. Don't edit it.
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from google.protobuf.message import Message

from brewhouse.client.caller import Caller
from brewhouse.client.methods import Stream, Unary
from brewhouse.v1 import {modules}

_F = ParamSpec("_F")
_R = TypeVar("_R", bound=Message)

def _unary(request: Callable[_F, Message], response: type[_R]) -> Unary[_F, _R]: ...
def _stream(request: Callable[_F, Message], response: type[_R]) -> Stream[_F, _R]: ...
"""


def module_of(message: type[Message]) -> str:
    return f"{Path(message.DESCRIPTOR.file.name).stem}_pb2"


def class_name(service: str) -> str:
    return f"_{service.title().replace('_', '')}Service"


def generate() -> dict[Path, str]:
    services = methods_by_service()
    modules, lines = set(), []
    for service, methods in services.items():
        lines.append(f"class {class_name(service)}:")
        for name, method in methods.items():
            kind = "_stream" if method.server_streaming else "_unary"
            messages = (method.request_type, method.response_type)
            modules.update(map(module_of, messages))
            types = ", ".join(f"{module_of(each)}.{each.__name__}" for each in messages)
            lines.append(f"    {name} = {kind}({types})")
    lines.insert(0, HEAD.format(modules=", ".join(sorted(modules))))
    lines.append("class Services:")
    lines += [f"    {service}: {class_name(service)}" for service in services]
    lines.append("    def __init__(self, caller: Caller) -> None: ...")
    formatter = [sys.executable, "-m", "ruff", "format", "--stdin-filename", str(TARGET)]
    return {TARGET: subprocess.check_output(formatter, input="\n".join(lines), text=True)}


if __name__ == "__main__":
    write_or_check(__doc__, generate)
