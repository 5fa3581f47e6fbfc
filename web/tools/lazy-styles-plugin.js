// An esbuild plugin that ships a component's stylesheet in the component's own chunk. By default
// esbuild puts the CSS of every lazily loaded chunk in the first download. Only styles/ stays there.
import { readFile } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { transform } from "esbuild";

export const lazyStylesPlugin = {
  name: "lazy-styles",
  setup(bundler) {
    bundler.onLoad({ filter: /\.css$/ }, async ({ path }) => {
      if (basename(dirname(path)) === "styles") return null;
      const { minify, target } = bundler.initialOptions;
      const source = await readFile(path, "utf8");
      const { code } = await transform(source, { loader: "css", minify, target });
      // The Content Security Policy forbids <style> elements, but not constructed stylesheets.
      const contents = `const sheet = new CSSStyleSheet();
        sheet.replaceSync(${JSON.stringify(code)});
        document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];`;
      return { contents, loader: "js" };
    });
  },
};
