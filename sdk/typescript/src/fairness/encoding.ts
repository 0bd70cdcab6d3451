// Finds what makes a payload mean different things to different parsers.
import { type DescField, type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { EntryContentSchema } from "../gen/api.js";

/** The first field that is unknown or is given twice, if there is one. */
export function ambiguityIn(
  payload: Uint8Array,
  schema: DescMessage = EntryContentSchema,
): "unknown" | "twice" | undefined {
  const seen = new Set<unknown>();
  for (const reader = new BinaryReader(payload); reader.pos < reader.len; ) {
    const [number, wireType] = reader.tag();
    const field = schema.fields.find((each) => each.number === number);
    if (!field || !wireTypes(field).includes(wireType)) return "unknown";
    if (seen.has(field.oneof ?? field) && field.fieldKind !== "list") return "twice";
    seen.add(field.oneof ?? field);
    if (!field.message) reader.skip(wireType);
    const inner = field.message && ambiguityIn(reader.bytes(), field.message);
    if (inner) return inner;
  }
  return undefined;
}

function wireTypes({ message, scalar, fieldKind }: DescField): WireType[] {
  if (message || scalar === ScalarType.STRING || scalar === ScalarType.BYTES) {
    return [WireType.LengthDelimited];
  }
  return fieldKind === "list" ? [WireType.Varint, WireType.LengthDelimited] : [WireType.Varint];
}
