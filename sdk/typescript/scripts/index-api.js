// Lists the generated code, so that a new proto or service needs no line of the SDK's own.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const files = readdirSync("src/gen/brewhouse/v1").sort();
const pathOf = (file) => `./brewhouse/v1/${file.replace(/\.ts$/, ".js")}`;
const services = files.flatMap((file) => {
  const code = readFileSync(`src/gen/brewhouse/v1/${file}`, "utf8");
  return [...code.matchAll(/^export const (\w+)Service: GenService/gm)].map((found) => found[1]);
});
const keyOf = (name) => name[0].toLowerCase() + name.slice(1);

writeFileSync("src/gen/api.ts", files.map((file) => `export * from "${pathOf(file)}";\n`).join(""));
writeFileSync(
  "src/gen/services.ts",
  `import * as api from "./api.js";

export const SERVICES: {
${services.map((name) => `  ${keyOf(name)}: typeof api.${name}Service;`).join("\n")}
} = {
${services.map((name) => `  ${keyOf(name)}: api.${name}Service,`).join("\n")}
};
`,
);
