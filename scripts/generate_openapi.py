"""Write sdk/openapi.json, which describes the public protos as Connect's JSON over HTTP."""

import json
from pathlib import Path
from typing import Any

from generate_api_docs import PACKAGE, File, Message, Place, callers_of, comments_of, compile_protos
from generated_files import ROOT, write_or_check
from google.protobuf import descriptor_pb2 as pb
from grpc import StatusCode

from brewhouse.v1 import access_pb2

Json = dict[str, Any]
Field = pb.FieldDescriptorProto

ABOUT = """\
An online backend for the board game Brew. Start with docs/client-guide.md.

Every call is a POST of one JSON object, which may be `{}`. A reply leaves out a field that is zero,
false or empty, unless the field is marked as having presence. 64-bit numbers are strings, and bytes
are base64. The descriptions spell fields as the protos do, in snake_case, which requests may use
too. A request with an unknown field is refused. Later releases add fields, enum values and reasons
to replies, so have your generated code accept unknown ones.

Streams are not among the paths, since OpenAPI 3.1 can't describe their framing. Their messages are
among the schemas. POST to the same kind of path with `content-type: application/connect+json`. The
request, and each message of the reply, is then a byte of flags, a length of four bytes (big-endian)
and that many bytes of JSON. The status is always 200. The last message has the flag 2, and holds
`{"error": ConnectError}` if the stream failed. `Play` is two-way, and needs gRPC or the WebSocket
of docs/socket.md, which carries the other streams too.

The streams are:
"""
SCALARS: dict[int, Json] = {
    Field.TYPE_BOOL: {"type": "boolean"},
    Field.TYPE_STRING: {"type": "string"},
    Field.TYPE_BYTES: {"type": "string", "format": "byte", "contentEncoding": "base64"},
    Field.TYPE_DOUBLE: {"type": "number", "format": "double"},
    Field.TYPE_INT32: {"type": "integer", "format": "int32"},
    Field.TYPE_UINT32: {"type": "integer", "format": "uint32", "minimum": 0, "maximum": 2**32 - 1},
    Field.TYPE_INT64: {"type": "string", "format": "int64", "pattern": "^-?[0-9]+$"},
    Field.TYPE_UINT64: {"type": "string", "format": "uint64", "pattern": "^[0-9]+$"},
}
SCHEMES = {
    "accessToken": "A player's access token, from CreateGuest, SignIn or RefreshToken.",
    "appKey": "The secret key of an app's backend, from RegisterApp.",
}
SECURITY: dict[int, list[Json]] = {
    access_pb2.ACCESS_ANYONE: [{"accessToken": []}, {}],
    access_pb2.ACCESS_APP: [{"appKey": []}],
}


def reference(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name.removeprefix(PACKAGE)}"}


def described(thing: Json, *sentences: str) -> Json:
    description = " ".join(filter(None, sentences))
    return {"description": description, **thing} if description else thing


def string(description: str, **more: object) -> Json:
    return described({"type": "string", **more}, description)


def body(type_name: str) -> Json:
    return {"content": {"application/json": {"schema": reference(type_name)}}}


ERROR_SCHEMAS = {
    "ConnectError": {
        "description": "Why a call failed. One that isn't in this form came from a proxy.",
        "type": "object",
        "required": ["code"],
        "properties": {
            "code": string(
                "The gRPC status code.",
                enum=[
                    code.name.lower().replace("cancelled", "canceled")
                    for code in StatusCode
                    if code is not StatusCode.OK
                ],
            ),
            "message": string("A sentence for the player."),
            "details": described(
                {"type": "array", "items": reference("ConnectErrorDetail")},
                "An ErrorInfo, and a RetryInfo too if waiting helps.",
            ),
        },
    },
    "ConnectErrorDetail": {
        "description": "One message, both in protobuf and in JSON.",
        "type": "object",
        "required": ["type", "value"],
        "properties": {
            "type": string("`google.rpc.ErrorInfo` or `google.rpc.RetryInfo`."),
            "value": string("The message in protobuf, as base64 with no padding."),
            "debug": {"anyOf": [reference("ErrorInfo"), reference("RetryInfo")]},
        },
    },
    "ErrorInfo": {
        "description": "What to branch on.",
        "type": "object",
        "required": ["reason"],
        "properties": {
            "reason": string("A stable name from docs/errors.md."),
            "domain": string("Always `brewhouse`."),
            "metadata": described(
                {"type": "object", "additionalProperties": {"type": "string"}},
                "More about some reasons, such as `action_index` in a draft.",
            ),
        },
    },
    "RetryInfo": {
        "description": "How long to wait before repeating the call.",
        "type": "object",
        "required": ["retryDelay"],
        "properties": {"retryDelay": string("Seconds, as in `1.500s`.", pattern="^[0-9.]+s$")},
    },
}
FAILURE = {
    "description": "The call failed. Branch on the reason, and not on the HTTP status.",
    "headers": {
        "brewhouse-reason": {"schema": string("ErrorInfo's reason.")},
        "retry-after": {"schema": described({"type": "integer"}, "RetryInfo's delay, in seconds.")},
    },
    **body("ConnectError"),
}


def schema_of(field: Field, owner: Message) -> Json:
    for nested in owner.nested_type:
        if nested.options.map_entry and field.type_name.endswith(f".{nested.name}"):
            return {"type": "object", "additionalProperties": schema_of(nested.field[1], nested)}
    if field.type_name == ".google.protobuf.FieldMask":
        return {"type": "string", "examples": ["name,settings.startTimeMs"]}
    one = reference(field.type_name) if field.type_name else SCALARS[field.type]
    return {"type": "array", "items": one} if field.label == Field.LABEL_REPEATED else one


def oneofs_of(message: Message) -> list[list[str]]:
    groups: dict[int, list[str]] = {}
    for field in message.field:
        if field.HasField("oneof_index"):
            groups.setdefault(field.oneof_index, []).append(field.json_name)
    return [names for names in groups.values() if len(names) > 1]


def exclusions(message: Message) -> Json:
    """Not `oneOf`, which would refuse a message with none, and which generators make unions of."""
    oneofs = oneofs_of(message)
    if [len(names) for names in oneofs] == [len(message.field)]:
        return {"maxProperties": 1}
    rules = {
        name: {"properties": dict.fromkeys(names[index + 1 :], False)}
        for names in oneofs
        for index, name in enumerate(names[:-1])
    }
    return {"dependentSchemas": rules} if rules else {}


class Document:
    def __init__(self) -> None:
        self.tags: list[Json] = []
        self.paths: Json = {}
        self.streams: list[str] = []
        self.schemas: Json = {}
        self._comments: dict[Place, str] = {}

    def add_file(self, file: File) -> None:
        self._comments = comments_of(file)
        for index, service in enumerate(file.service):
            self._add_service(service, (File.SERVICE_FIELD_NUMBER, index))
        for index, message in enumerate(file.message_type):
            self._add_message(message, "", (File.MESSAGE_TYPE_FIELD_NUMBER, index))
        for index, enum in enumerate(file.enum_type):
            self._add_enum(enum, "", (File.ENUM_TYPE_FIELD_NUMBER, index))

    def _add_service(self, service: pb.ServiceDescriptorProto, place: Place) -> None:
        self.tags.append(described({"name": service.name}, self._comment(*place)))
        for index, method in enumerate(service.method):
            path = f"/{PACKAGE[1:]}{service.name}/{method.name}"
            access = method.options.Extensions[access_pb2.access]
            about = f"{self._comment(*place, service.METHOD_FIELD_NUMBER, index)} "
            about += f"Caller: {callers_of(method)}."
            if method.server_streaming:
                self.streams.append(f"- `{path}`: {about}")
                continue
            security = SECURITY.get(access, [{"accessToken": []}])
            if method.options.Extensions[access_pb2.open_to_apps]:
                security = [*security, *SECURITY[access_pb2.ACCESS_APP]]
            operation = {
                "operationId": f"{service.name}_{method.name}",
                "tags": [service.name],
                "security": security,
                "requestBody": {"required": True, **body(method.input_type)},
                "responses": {
                    "200": described(body(method.output_type), "The reply."),
                    "default": {"$ref": "#/components/responses/Failure"},
                },
            }
            self.paths[path] = {"post": described(operation, about)}

    def _add_message(self, message: Message, prefix: str, place: Place) -> None:
        if message.options.map_entry:
            return
        name = prefix + message.name
        properties = {
            field.json_name: described(
                schema_of(field, message),
                self._comment(*place, Message.FIELD_FIELD_NUMBER, index),
                "It has presence: absent is not zero." if field.proto3_optional else "",
            )
            for index, field in enumerate(message.field)
        }
        self.schemas[name] = described(
            {"type": "object", "properties": properties, **exclusions(message)},
            self._comment(*place),
            *(f"At most one of `{'`, `'.join(names)}` is set." for names in oneofs_of(message)),
        )
        for index, nested in enumerate(message.nested_type):
            self._add_message(nested, f"{name}.", (*place, Message.NESTED_TYPE_FIELD_NUMBER, index))
        for index, enum in enumerate(message.enum_type):
            self._add_enum(enum, f"{name}.", (*place, Message.ENUM_TYPE_FIELD_NUMBER, index))

    def _add_enum(self, enum: pb.EnumDescriptorProto, prefix: str, place: Place) -> None:
        meanings = "".join(
            f"\n- `{value.name}`: {comment}"
            for index, value in enumerate(enum.value)
            if (comment := self._comment(*place, enum.VALUE_FIELD_NUMBER, index))
        )
        self.schemas[prefix + enum.name] = string(
            f"{self._comment(*place)}\n{meanings}".strip(),
            enum=[value.name for value in enum.value],
        )

    def _comment(self, *place: int) -> str:
        return self._comments.get(place, "")


def generate() -> dict[Path, str]:
    document = Document()
    for file in compile_protos():
        # The socket's frames have a JSON form of their own.
        if Path(file.name).name != "socket.proto":
            document.add_file(file)
    whole = {
        "openapi": "3.1.0",
        "info": {
            "title": "Brewhouse",
            "version": "v1",
            "description": "\n".join([ABOUT, *document.streams]),
        },
        "servers": [{"url": "http://127.0.0.1:8080", "description": "Under `make run`."}],
        "tags": document.tags,
        "paths": document.paths,
        "components": {
            "securitySchemes": {
                name: described({"type": "http", "scheme": "bearer"}, about)
                for name, about in SCHEMES.items()
            },
            "responses": {"Failure": FAILURE},
            "schemas": document.schemas | ERROR_SCHEMAS,
        },
    }
    return {ROOT / "sdk/openapi.json": json.dumps(whole, indent=1) + "\n"}


if __name__ == "__main__":
    write_or_check(__doc__, generate)
