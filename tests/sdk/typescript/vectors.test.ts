import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { FileError, readKeys, readReceipts, readRecords, verifyRecords } from "@brewhouse/sdk";

const root = process.argv[2];
const read = (name: string) => readFileSync(`${root}/sdk/vectors/${name}`, "utf8");

for (const vector of JSON.parse(read("index.json")).vectors) {
  test(vector.name, () => {
    const verify = () =>
      verifyRecords(readRecords(read(vector.record)), {
        keys: vector.keys && readKeys(read(vector.keys)),
        receipts: vector.receipts && readReceipts(read(vector.receipts)),
      }).pop()!;
    if (vector.verdict === "not_a_record") return assert.throws(verify, FileError);
    const { verdict, chance, notTheBuiltIn, problem } = verify();
    assert.equal(verdict, vector.needsRules ? "sound" : vector.verdict, problem);
    assert.deepEqual([chance, notTheBuiltIn], [vector.chance ?? "unproven", vector.notTheBuiltIn]);
  });
}

for (const name of readdirSync(`${root}/tests/record/golden`)) {
  test(name, () => {
    const text = gunzipSync(readFileSync(`${root}/tests/record/golden/${name}`)).toString();
    const [{ verdict, problem }] = verifyRecords(readRecords(text));
    assert.equal(verdict, "sound", problem);
  });
}

test("a correction is told as the server's word, and a malformed one is damage", () => {
  const text = gunzipSync(readFileSync(`${root}/tests/record/golden/resigned.jsonl.gz`)).toString();
  const marked = (correction: unknown) =>
    verifyRecords(readRecords(text.replace(/"formatVersion":\d/, `"formatVersion":2,"correction":${JSON.stringify(correction)}`)))[0]!;
  assert.match(marked({ voided: true, overruled: false, ranks: [] }).sentence, /unsigned word, this game was voided/);
  assert.match(marked({ voided: false, overruled: true, ranks: [2, 1] }).sentence, /Seat 2 has rank 1/);
  for (const bad of [null, {}, { voided: false, overruled: true, ranks: [1, 9] }]) {
    assert.equal(marked(bad).verdict, "unreadable");
  }
});
