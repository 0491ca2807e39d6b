import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/types", "**/vendor"] },
  js.configs.recommended,
  { languageOptions: { globals: globals["shared-node-browser"] } },
  { files: ["**/test/**", "**/benchmark.js"], languageOptions: { globals: globals.node } },
  { files: ["**/assets/js/**"], languageOptions: { globals: globals.browser } },
];
