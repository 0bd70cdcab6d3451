import {
  create,
  type DescField,
  type DescMessage,
  fromBinary,
  type MessageInitShape,
  type MessageShape,
  toBinary,
} from "@bufbuild/protobuf";
import { Code } from "@connectrpc/connect";
import { CallError } from "../errors.js";

export const hasField = (schema: DescMessage, name: string) => name in schema.field;

/** A checked copy, so that every attempt sends the same whatever becomes of `fields`. */
export function ownRequest<D extends DescMessage>(
  schema: D,
  fields: MessageInitShape<D>,
): MessageShape<D> {
  try {
    refuseUnknown(schema, fields);
    return fromBinary(schema, toBinary(schema, create(schema, fields)));
  } catch (cause) {
    const message = `The request can't be sent: ${(cause as Error).message}.`;
    throw new CallError(Code.InvalidArgument, message, { reason: "BAD_REQUEST", cause });
  }
}

/** protobuf-es drops a misspelt field, which could make a private game public. */
function refuseUnknown(schema: DescMessage, fields: unknown): void {
  if (typeof fields !== "object") throw new Error(`${schema.name} must be an object`);
  for (const [name, value] of Object.entries(fields ?? {})) {
    if (name.startsWith("$") || value === undefined || value === null) continue;
    const member = schema.members.find((one) => one.localName === name);
    if (!member) throw new Error(`${schema.name} has no field "${name}"`);
    if (member.kind === "field") {
      refuseUnknownIn(member, value);
    } else if (Object.values(value).some((part) => part !== undefined)) {
      const chosen = member.fields.find((one) => one.localName === value.case);
      if (!chosen) throw new Error(`${schema.name}.${name} needs a \`case\` that it knows`);
      refuseUnknownIn(chosen, value.value);
    }
  }
}

function refuseUnknownIn({ message, fieldKind }: DescField, value: object): void {
  if (!message) return;
  for (const one of fieldKind === "message" ? [value] : Object.values(value)) {
    refuseUnknown(message, one);
  }
}
