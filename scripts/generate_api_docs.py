"""Write docs/api.md from the comments in the public protos."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from generated_files import ROOT, write_or_check
from google.protobuf import descriptor_pb2 as pb

from brewhouse.v1 import access_pb2

PROTOS = ROOT / "protos"
PACKAGE = ".brewhouse.v1."
HEAD = """\
# API reference

<!-- Written by scripts/generate_api_docs.py from protos/. Run `make protos` to renew it. -->

Everything is in the package `brewhouse.v1`. Over HTTP, a call is
`POST /brewhouse.v1.Service/Method`. JSON replies spell fields in lowerCamelCase, and requests may
use either spelling. Start with the [client guide](client-guide.md); [errors.md](errors.md) lists
every reason for a failure.
"""
CALLERS = {
    access_pb2.ACCESS_ANYONE: "anyone",
    access_pb2.ACCESS_PLAYER: "a player",
    access_pb2.ACCESS_ORGANISER: "an organiser",
    access_pb2.ACCESS_ADMIN: "an admin",
    access_pb2.ACCESS_APP: "an app's backend",
}
# A comment's place in a file is a path of these field numbers and of indexes.
Place = tuple[int, ...]


def callers_of(method: pb.MethodDescriptorProto) -> str:
    options = method.options.Extensions
    return CALLERS[options[access_pb2.access]] + ", or an app" * options[access_pb2.open_to_apps]


File, Message = pb.FileDescriptorProto, pb.DescriptorProto


def compile_protos() -> list[File]:
    protos = sorted((PROTOS / "brewhouse/v1").glob("*.proto"))
    with tempfile.NamedTemporaryFile() as out:
        options = [f"-I{PROTOS}", "--include_source_info", f"--descriptor_set_out={out.name}"]
        subprocess.run([sys.executable, "-m", "grpc_tools.protoc", *options, *protos], check=True)
        return sorted(pb.FileDescriptorSet.FromString(out.read()).file, key=lambda file: file.name)


def comments_of(file: File) -> dict[Place, str]:
    return {
        tuple(location.path): " ".join(location.leading_comments.split())
        for location in file.source_code_info.location
        if location.leading_comments
    }


def link(type_name: str) -> str:
    if not type_name.startswith(PACKAGE):
        return f"`{type_name[1:]}`"
    name = type_name.removeprefix(PACKAGE)
    return f"[{name}](#{name.replace('.', '').lower()})"


def table(columns: list[str], rows: list[list[str]]) -> Iterator[str]:
    if rows:
        for cells in (columns, ["---"] * len(columns), *rows):
            yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
        yield ""


def type_of(field: pb.FieldDescriptorProto, owner: Message) -> str:
    for nested in owner.nested_type:
        if nested.options.map_entry and field.type_name.endswith(f".{nested.name}"):
            return "map of " + " to ".join(type_of(each, nested) for each in nested.field)
    scalar = pb.FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()
    name = link(field.type_name) if field.type_name else scalar
    if field.label == field.LABEL_REPEATED:
        return f"list of {name}"
    if field.proto3_optional:
        return f"optional {name}"
    if field.HasField("oneof_index"):
        return f"{name}, one of `{owner.oneof_decl[field.oneof_index].name}`"
    return name


class FilePage:
    def __init__(self, file: File) -> None:
        self._file = file
        self._comments = comments_of(file)

    def services(self) -> Iterator[str]:
        for index, service in enumerate(self._file.service):
            place = (File.SERVICE_FIELD_NUMBER, index)
            yield from self._heading(service.name, place)
            rows = [
                [
                    f"`{method.name}`",
                    "stream of " * method.client_streaming + link(method.input_type),
                    "stream of " * method.server_streaming + link(method.output_type),
                    callers_of(method),
                    self._comment(*place, service.METHOD_FIELD_NUMBER, number),
                ]
                for number, method in enumerate(service.method)
            ]
            yield from table(["Method", "Request", "Response", "Caller", "What it does"], rows)

    def types(self) -> Iterator[str]:
        yield f"## {Path(self._file.name).name}\n"
        if about := self._comment(File.SYNTAX_FIELD_NUMBER):
            yield f"{about}\n"
        for index, message in enumerate(self._file.message_type):
            yield from self._message(message, "", (File.MESSAGE_TYPE_FIELD_NUMBER, index))
        for index, enum in enumerate(self._file.enum_type):
            yield from self._enum(enum, "", (File.ENUM_TYPE_FIELD_NUMBER, index))

    def _message(self, message: Message, prefix: str, place: Place) -> Iterator[str]:
        if message.options.map_entry:
            return
        name = prefix + message.name
        yield from self._heading(name, place)
        rows = [
            [
                f"`{field.name}`",
                type_of(field, message),
                self._comment(*place, Message.FIELD_FIELD_NUMBER, index),
            ]
            for index, field in enumerate(message.field)
        ]
        yield from table(["Field", "Type", "Meaning"], rows) if rows else ["It has no fields.\n"]
        for index, nested in enumerate(message.nested_type):
            inner = (*place, Message.NESTED_TYPE_FIELD_NUMBER, index)
            yield from self._message(nested, f"{name}.", inner)
        for index, enum in enumerate(message.enum_type):
            yield from self._enum(enum, f"{name}.", (*place, Message.ENUM_TYPE_FIELD_NUMBER, index))

    def _enum(self, enum: pb.EnumDescriptorProto, prefix: str, place: Place) -> Iterator[str]:
        yield from self._heading(prefix + enum.name, place)
        rows = [
            [f"`{value.name}`", self._comment(*place, enum.VALUE_FIELD_NUMBER, index)]
            for index, value in enumerate(enum.value)
        ]
        yield from table(["Value", "Meaning"], rows)

    def _heading(self, name: str, place: Place) -> Iterator[str]:
        yield f"### {name}\n"
        if comment := self._comment(*place):
            yield f"{comment}\n"

    def _comment(self, *place: int) -> str:
        return self._comments.get(place, "")


def generate() -> dict[Path, str]:
    files = compile_protos()
    pages = [FilePage(file) for file in files]
    services = sorted(service.name for file in files for service in file.service)
    lines = [HEAD, "## Services\n", ", ".join(link(PACKAGE + name) for name in services) + ".\n"]
    lines += [line for page in pages for line in page.services()]
    lines += [line for page in pages for line in page.types()]
    return {ROOT / "docs/api.md": "\n".join(lines).rstrip() + "\n"}


if __name__ == "__main__":
    write_or_check(__doc__, generate)
