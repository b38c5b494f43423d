// The teachers' page. Its address says which of the four jobs is on show.

import { Arranger } from "./arranger.js";
import { collect } from "../coursework/collecting.js";
import { onEachPage } from "../navigation/page.js";
import { offerSnippets } from "./embedding.js";
import { editSlides } from "./presenting.js";

/** @param {Event} [event] */
function showJob(event) {
  const name = location.hash.slice(1);
  const job = ["present", "write", "collect"].includes(name) ? name : "embed";
  for (const part of document.querySelectorAll("[data-jobs]")) {
    part.toggleAttribute("hidden", !part.matches(`[data-jobs~=${job}]`));
  }
  for (const link of document.querySelectorAll(".jobs a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${job}` ? "true" : null;
  }
  const target = name.startsWith("reference") ? document.getElementById(name) : null;
  for (const fold of [target?.closest("#reference"), target]) fold?.setAttribute("open", "");
  if (event?.type !== "return") target?.scrollIntoView();
}

onEachPage("teach", (page) => {
  page.followFragment(showJob);
  const arranger = new Arranger(page);
  offerSnippets(page, arranger);
  editSlides(page, arranger);
  collect(page);
});
