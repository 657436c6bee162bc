import js from "@eslint/js";
import globals from "globals";

// The paths start from the top of the project, as the picture player is linted too.
export default [
  { ignores: ["playground/dist"] },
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
    files: ["playground/*.js", "playground/tests/**/*.js"],
    languageOptions: { globals: globals.node },
  },
];
