// The stand-alone verifier: a page that checks the files that are dropped on it, with no network.
import type { PublicKey } from "../gen/api.js";
import {
  FileError,
  type GameRecord,
  type KeptReceipt,
  MOST_RECORD_CHARACTERS,
  readKeys,
  readReceipts,
  readRecords,
} from "./files.js";
import type { Report } from "./report.js";
import { verifyRecords } from "./verifier.js";

const byId = (id: string) => document.getElementById(id)!;
const input = byId("files") as HTMLInputElement;
let given = { records: [] as GameRecord[], receipts: [] as KeptReceipt[], keys: [] as PublicKey[] };
let notes: HTMLElement[] = [];

function element(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function textOf(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new FileError("It can't be opened."));
    reader.readAsText(file);
  });
}

/** Gives what the file turned out to be. */
async function take(file: File): Promise<string> {
  if (file.size > MOST_RECORD_CHARACTERS) throw new FileError("It is too large: the most is 32 MiB.");
  if (/\.(gz|zip)$/i.test(file.name)) throw new FileError("It is packed. Unpack it first.");
  const text = await textOf(file);
  if (!text.includes('"brewhouse-record"') && text.includes('"signature"')) {
    given.receipts.push(...readReceipts(text));
    return "receipts";
  }
  if (!text.includes('"brewhouse-record"') && text.includes('"keys"')) {
    given.keys.push(...readKeys(text));
    return "the server's keys";
  }
  const records = readRecords(text);
  verifyRecords(records.map((record) => ({ ...record, entries: record.entries.slice(0, 1) })));
  given.records.push(...records);
  return "a record";
}

function reportView({ verdict, gameId, sentence, problem, badVersion, proven, unproven }: Report) {
  const list = (heading: string, claims: string[]) =>
    claims.length ? [element("h3", "", heading), element("ul", "", ...claims.map((one) => element("li", "", one)))] : [];
  return element(
    "section",
    verdict,
    element("h2", "", sentence),
    element("p", "", `Game ${gameId.slice(0, 64)}. ${badVersion ? `At version ${badVersion}: ` : ""}${problem ?? ""}`),
    ...list("Proven", proven),
    ...list("Not proven", unproven),
  );
}

function show(): void {
  const reports = verifyRecords(given.records, given).map(reportView);
  const wanted = notes.length && !reports.length ? [element("p", "", "Add the game's record.")] : [];
  byId("given").replaceChildren(...notes);
  byId("reports").replaceChildren(...wanted, ...reports);
  byId("again").hidden = !notes.length;
}

async function add(files: FileList | null | undefined): Promise<void> {
  for (const file of Array.from(files ?? [])) {
    try {
      notes.push(element("li", "", `${file.name}: ${await take(file)}.`));
    } catch (error) {
      const why = error instanceof FileError ? error.message : "It can't be read.";
      notes.push(element("li", "refused", `${file.name}: ${why}`));
    }
  }
  input.value = "";
  show();
}

input.addEventListener("change", () => void add(input.files));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  void add(event.dataTransfer?.files);
});
byId("again").addEventListener("click", () => {
  [given, notes] = [{ records: [], receipts: [], keys: [] }, []];
  show();
});
byId("unsaved").hidden = true;
byId("drop").hidden = false;
