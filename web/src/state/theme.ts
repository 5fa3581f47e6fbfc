/** Light or dark, as the style sheet's colours that canvases need. */

import { effect, signal } from "@preact/signals";
import type { Theme } from "../canvas/palette";
import { setting } from "./settings";

const darkSchemeQuery = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(darkSchemeQuery.matches);
darkSchemeQuery.addEventListener("change", () => {
  systemIsDark.value = darkSchemeQuery.matches;
});

export const theme = signal<Theme>(readTheme());

effect(() => {
  const preference = setting.theme.value;
  const dark = preference === "dark" || (preference === "auto" && systemIsDark.value);
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  theme.value = readTheme();
});

// Text that a canvas drew in the fallback font needs drawing again.
document.fonts.addEventListener("loadingdone", () => {
  theme.value = readTheme();
});

function readTheme(): Theme {
  const style = getComputedStyle(document.documentElement);
  const readVariable = (name: string) => style.getPropertyValue(`--${name}`).trim();
  return {
    dark: document.documentElement.dataset.theme === "dark",
    font: readVariable("font"),
    paper: readVariable("card"),
    ink: readVariable("ink"),
    muted: readVariable("muted"),
    line: readVariable("line"),
    accent: readVariable("accent"),
    train: readVariable("train"),
    test: readVariable("test"),
    oob: readVariable("oob"),
    validation: readVariable("validation"),
    residual: readVariable("residual"),
  };
}
