// The page is whole without this script, which adds the filters.
"use strict";
const form = document.getElementById("filters");
const scenarios = [...document.querySelectorAll(".scenario")];
const texts = new Map(scenarios.map((s) => [s, s.textContent.toLowerCase()]));

function target(hash) {
  return document.getElementById(decodeURIComponent(hash.slice(1)));
}

function filter() {
  const chosen = new FormData(form);
  const words = chosen.get("words").toLowerCase().split(/\s+/).filter(Boolean);
  const results = chosen.getAll("result");
  const fits = (name, element) => ["", element.dataset[name]].includes(chosen.get(name));
  const found = (text) => words.every((word) => text.includes(word));

  for (const s of scenarios) {
    s.hidden = !(results.includes(s.dataset.result) && fits("profile", s) && fits("level", s) && found(texts.get(s)));
  }
  const shown = scenarios.filter((s) => !s.hidden).length;
  document.getElementById("shown").textContent = shown === scenarios.length ? shown : `${shown} of ${scenarios.length}`;
  document.getElementById("nothing").hidden = shown > 0;

  // A requirement follows its scenarios. One that has none goes by its own text.
  const narrowed = chosen.get("level") !== "" || form.querySelector("[name=result]:not(:checked)") !== null;
  for (const table of document.querySelectorAll("#requirements .card")) {
    for (const row of table.querySelectorAll(".requirement")) {
      const links = [...row.querySelectorAll("a")];
      row.hidden = links.length > 0
        ? links.every((a) => target(a.hash).hidden)
        : narrowed || !fits("profile", table) || !found(row.textContent.toLowerCase());
    }
    table.hidden = table.querySelector(".requirement:not([hidden])") === null;
  }
}

function reveal(hash) {
  const s = target(hash);
  if (!texts.has(s)) return;
  if (s.hidden) {
    form.reset();
    filter();
  }
  s.open = true;
  s.scrollIntoView();
}

form.hidden = false;
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("click", (event) => event.target.hash && reveal(event.target.hash));
addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash);
