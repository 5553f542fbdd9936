// Light or dark: the system's choice, until the user makes one.

import { button } from "./dom.js";
import { recall, remember } from "./storage.js";

const style = document.documentElement.style;
style.colorScheme = recall("theme") ?? "";

function switchTheme() {
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  remember("theme", style.colorScheme);
}

export const themeButton = () => button("Light or dark", switchTheme, { id: "theme", symbol: "theme", kind: "icon" });
