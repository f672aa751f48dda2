// Bundles each src/NAME/index.ts into the Python package. Give names to build only those.
import { existsSync, readdirSync } from "node:fs";
import { build } from "esbuild";

const asked = process.argv.slice(2);
const names = asked.length
  ? asked
  : readdirSync("src").filter((name) => existsSync(`src/${name}/index.ts`));

await build({
  entryPoints: Object.fromEntries(names.map((name) => [name, `src/${name}/index.ts`])),
  outdir: "../alignwidget/widgets/static",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  jsx: "automatic",
  jsxImportSource: "preact",
  logLevel: "warning",
});
