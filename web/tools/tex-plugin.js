// An esbuild plugin that replaces each tex`...` in the guide and the exercises with MathML as JSX,
// so that no TeX parser reaches the browser. Invalid TeX fails the build.
import { readFile } from "node:fs/promises";
import temml from "temml";

function convertToMathml(source) {
  const mathml = temml.renderToString(source, { throwOnError: true, wrap: "none" });
  // guide.css sets single letters in italics, because the page's font has no mathematical alphabet.
  return mathml.replace(/<mi>(\p{L})<\/mi>/gu, '<mi class="letter">$1</mi>');
}

export const texPlugin = {
  name: "tex",
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/](guide|exercise)[\\/][^\\/]+\.tsx$/ }, async ({ path }) => {
      const source = await readFile(path, "utf8");
      const contents = source.replace(/\btex`([^`]*)`/g, (_, tex) => convertToMathml(tex));
      return { contents, loader: "tsx" };
    });
  },
};
