// Bundles the view into slepwidget/static, which is committed so that installing needs no Node.
import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { build } from "esbuild";

const common = {
  bundle: true,
  minify: true,
  target: "es2022",
  charset: "utf8",
  legalComments: "none",
};

async function bundledText(entry, options) {
  const { outputFiles } = await build({
    ...common,
    entryPoints: [entry],
    write: false,
    ...options,
  });
  return outputFiles[0].text;
}

const styleAsText = {
  name: "style-as-text",
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => ({
      contents: await bundledText(path, { target: "chrome116" }),
      loader: "text",
    }));
  },
};

// A classic script, because a page opened from a file cannot start a module worker.
const worker = await bundledText("src/solver/worker.ts", { format: "iife" });

const { dependencies } = JSON.parse(await readFile("package.json", "utf8"));
// The coastlines are Natural Earth's (public domain), by way of world-atlas.
const notices = await Promise.all(
  [...Object.keys(dependencies), "world-atlas"].map(async (name) => {
    return `${name}\n\n${await readFile(`node_modules/${name}/LICENSE`, "utf8")}`;
  }),
);
const licences = `The view contains code and data from these packages.\n\n${notices.join("\n")}`;
await writeFile("../slepwidget/static/LICENSES.txt", licences);

// An exported page is a copy too, so the notices travel with the code.
const footer = `/*! ${licences}*/\n`;
const view = {
  format: "iife",
  define: { WORKER_SOURCE: JSON.stringify(worker) },
  plugins: [styleAsText],
};
await writeFile("../slepwidget/static/page.js", (await bundledText("src/page.ts", view)) + footer);

// anywidget loads the module anew for each explorer. Those of one build run the first one's copy,
// which the browser has already compiled and optimised.
const widget = await bundledText("src/widget.ts", { ...view, globalName: "view" });
const name = `slepwidget ${createHash("sha256").update(widget).digest("hex").slice(0, 16)}`;
// With this comment, Chromium compiles it all while Python solves, and not at the first paint.
const eager = "//# allFunctionsCalledOnLoad";
await writeFile(
  "../slepwidget/static/widget.js",
  `${eager}\nexport default globalThis["${name}"]??=(()=>{${widget}return view.default})();\n${footer}`,
);

await build({
  ...common,
  entryPoints: ["src/presence.ts", "src/lab.ts", "src/slider.ts"],
  outdir: "../slepwidget/static",
  format: "esm",
});
