// Starts Python while a lesson is still being parsed and laid out.

import { python } from "../element/python-link.js";

const page = document.documentElement;
page.toggleAttribute("data-starting-python", true);
python
  .call({ method: "start", figure: 0 })
  .catch(() => {}) // each figure tries again, and says what went wrong
  .finally(() => page.removeAttribute("data-starting-python"));
