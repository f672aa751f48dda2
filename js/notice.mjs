// Writes the licences of the packages that the bundles hold. Run it when a dependency changes.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: readdirSync("src")
    .map((name) => `src/${name}/index.ts`)
    .filter(existsSync),
  outdir: "unwritten",
  write: false,
  bundle: true,
  format: "esm",
  metafile: true,
});
const folders = Object.keys(metafile.inputs).map(
  (path) => path.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0],
);
const holders = new Map();
for (const folder of [...new Set(folders.filter(Boolean))].sort()) {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const text = file ? readFileSync(`${folder}/${file}`, "utf8").trim() : `Licence: ${license}`;
  holders.set(text, [...(holders.get(text) ?? []), name]);
}
const parts = [...holders].map(([text, names]) => `== ${names.join(", ")} ==\n\n${text}\n`);
writeFileSync(
  "../alignwidget/widgets/static/NOTICE.txt",
  ["The scripts in this folder include the following packages.\n", ...parts].join("\n"),
);
