// Writes the built SDK and its libraries as one file, for a page with no build step.
// Usage: npm run bundle -- FILE
import { build } from "esbuild";

await build({
  entryPoints: ["dist/index.js"],
  outfile: process.argv[2] ?? "dist/brewhouse.min.js",
  bundle: true,
  format: "esm",
  target: "es2022",
  minify: true,
  banner: { js: "// Written by `make sdk` from sdk/typescript. Licences: brewhouse-LICENSE.txt." },
});
