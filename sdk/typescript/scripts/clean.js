// Removes the last build, so that nothing of a deleted file is packed.
import { rmSync } from "node:fs";

for (const folder of ["dist", "src/gen"]) rmSync(folder, { recursive: true, force: true });
