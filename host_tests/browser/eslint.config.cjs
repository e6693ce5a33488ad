// For the replay page's script and for these tests.
const js = require("@eslint/js");

const takesMarkup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

module.exports = [
  js.configs.recommended,
  {
    rules: {
      // tsc knows which names exist.
      "no-undef": "off",
      eqeqeq: "error",
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...takesMarkup.map((property) => ({ property, message: "Text must stay text." })),
      ],
    },
  },
];
