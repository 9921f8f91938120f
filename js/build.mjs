// Bundles the view into slepwidget/static, which is committed so that installing needs no Node.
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

for (const [name, format] of [
  ["widget", "esm"],
  ["page", "iife"],
]) {
  await build({
    ...common,
    entryPoints: [`src/${name}.ts`],
    outfile: `../slepwidget/static/${name}.js`,
    format,
    define: { WORKER_SOURCE: JSON.stringify(worker) },
    plugins: [styleAsText],
  });
}
