// Usage: node bundle.mts SOURCE_FOLDER OUTPUT.html
// Bundles the page into one file, whose policy lets only its own script run.

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { buildSync } from "esbuild";

const [folder, output] = process.argv.slice(2);
if (folder === undefined || output === undefined) throw new Error("name a folder and a file");

const { outputFiles } = buildSync({
  entryPoints: [join(folder, "main.tsx")],
  nodePaths: [resolve("node_modules")],
  bundle: true,
  minify: true,
  target: "es2022",
  outdir: "unused",
  write: false,
});
const built = (extension: string): string =>
  outputFiles.find((file) => file.path.endsWith(extension))?.text ?? "";

const parts: Record<string, string> = {
  "@STYLE@": built(".css"),
  "@SCRIPT@": built(".js"),
  "@SCRIPT_HASH@": createHash("sha256").update(built(".js")).digest("base64"),
  "@LICENCES@": ["preact", "uplot"]
    .map((name) => `${name}\n${readFileSync(join("node_modules", name, "LICENSE"), "utf8")}`)
    .join("\n"),
};
const template = readFileSync(join(folder, "page.html"), "utf8");
writeFileSync(
  output,
  template.replace(/@[A-Z_]+@/g, (slot) => parts[slot] ?? slot),
);
