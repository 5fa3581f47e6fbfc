// Bundles one entry point and prints what was written. Called by scripts/sitebuild/bundle.py.
import { relative, resolve } from "node:path";
import { build } from "esbuild";
import { lazyStylesPlugin } from "./lazy-styles-plugin.js";
import { texPlugin } from "./tex-plugin.js";

const { entry, directory, constants, module } = JSON.parse(process.argv[2]);
const define = Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]);

/**
 * esbuild makes a chunk for each set of lazy imports that share some code, which would split the
 * first download into dozens. If each of them imports the entry too, all that it needs is one set.
 */
const oneEagerChunk = {
  name: "one-eager-chunk",
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) => {
      if (kind !== "dynamic-import") return null;
      return { path: relative(".", resolve(resolveDir, path)), namespace: "lazy" };
    });
    bundler.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({
      contents: `import "./${entry}"; export * from ${JSON.stringify(`./${path}`)};`,
      resolveDir: ".",
    }));
  },
};

const { metafile } = await build({
  entryPoints: [entry],
  outdir: directory,
  bundle: true,
  minify: true,
  format: module ? "esm" : "iife",
  splitting: module,
  plugins: [oneEagerChunk, lazyStylesPlugin, texPlugin],
  // The engine needs module workers and DecompressionStream, and the stylesheets need :has().
  target: ["chrome112", "firefox121", "safari16.4"],
  entryNames: "[name]-[hash]",
  loader: { ".woff2": "file", ".svg": "file", ".png": "file" },
  define: Object.fromEntries(define),
  external: ["node:*", "ws"], // Pyodide's loader imports these only under Node
  preserveSymlinks: true,
  legalComments: "none", // the licences are in notices.html
  metafile: true,
}).catch(() => process.exit(1)); // esbuild has printed the errors
console.log(JSON.stringify(metafile));
