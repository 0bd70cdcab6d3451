// Writes the built SDK and its libraries as one file, for a page with no build step, and the
// stand-alone verifier beside it.
// Usage: npm run bundle -- FOLDER
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const folder = process.argv[2] ?? "dist/bundles";
const common = { bundle: true, target: "es2022", minify: true };
mkdirSync(folder, { recursive: true });

await build({
  ...common,
  entryPoints: ["dist/index.js"],
  outfile: `${folder}/brewhouse.js`,
  format: "esm",
  banner: { js: "// Written by `make sdk` from sdk/typescript. Licences: brewhouse-LICENSE.txt." },
});

const licences = readFileSync("THIRD-PARTY.txt", "utf8");
const script = await build({ ...common, entryPoints: ["dist/record/page.js"], write: false });
const page = readFileSync("verifier.html", "utf8")
  .replace("<script></script>", () => `<script>${script.outputFiles[0].text}</script>`)
  .replace("<!-- LICENCES -->", () => `<template>${licences.replaceAll("<", "&lt;")}</template>`);
writeFileSync(`${folder}/verifier.html`, page);
writeFileSync(`${folder}/brewhouse-LICENSE.txt`, licences);
