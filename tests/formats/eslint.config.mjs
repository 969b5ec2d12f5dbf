import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["engine/**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["engine/editor/clients/**/*.cjs"], languageOptions: { globals: globals.node } },
  // These run in Node, and hand functions to a page.
  { files: ["tests/**/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
