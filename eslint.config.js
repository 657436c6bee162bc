import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", "editors", "playground/dist"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      // What a script wrote must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  {
    files: ["playground/*.js", "tests/browser/**/*.js"],
    languageOptions: { globals: globals.node },
  },
];
