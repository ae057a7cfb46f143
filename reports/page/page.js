// The page is whole without this script, which adds search, filters, links and Copy buttons.
"use strict";
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const form = document.getElementById("filters");
// An item is a scenario or a finding.
const items = all("details[id]");

function target(hash) {
  try {
    return document.getElementById(decodeURIComponent(hash.slice(1)));
  } catch {
    return document.getElementById(hash.slice(1)); // It has a bare percent sign.
  }
}

// Search

// Marking more than this many matches would only slow the typing down.
const maxMarks = 2000;

function textNodes(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  return nodes.filter((node) => !node.parentElement.closest("button"));
}

const texts = new Map([...items, ...all(".requirement")].map((e) => [e, textNodes(e).map((node) => node.data).join("\n")]));

// In a log, a word also starts after a spelled-out newline, tab or colour code.
const wordStart = String.raw`(?:(?<![\p{L}\p{N}])|(?<=\\[nt]|\[[\d;]*m))`;

// A word matches only at the start of a word, so "bug" does not match DEBUG.
// One that ends in a digit is not found before another, so PC-1 does not match PC-10.
function pattern(word) {
  const before = /^[\p{L}\p{N}]/u.test(word) ? wordStart : "";
  const after = /\d$/.test(word) ? "(?!\\d)" : "";
  return before + word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&") + after;
}

function mark(shown, patterns) {
  for (const old of all("mark")) {
    const parent = old.parentNode;
    old.replaceWith(old.textContent);
    parent.normalize();
  }
  if (patterns.length === 0) return;
  const any = new RegExp(patterns.join("|"), "giu");
  let left = maxMarks;
  for (const node of shown.flatMap(textNodes)) {
    for (const match of [...node.data.matchAll(any)].reverse()) {
      if (left-- === 0) return;
      const range = new Range();
      range.setStart(node, match.index);
      range.setEnd(node, match.index + match[0].length);
      range.surroundContents(document.createElement("mark"));
    }
  }
}

function count(section) {
  const own = all("details[id]", section);
  const shown = own.filter((item) => !item.hidden).length;
  section.querySelector(".count").textContent = shown === own.length ? shown : `${shown} of ${own.length}`;
  section.querySelector(".nothing").hidden = shown > 0;
}

// unsearched holds the items that were open before the search began.
let unsearched = null;

function filter() {
  const chosen = new FormData(form);
  const patterns = chosen.get("words").split(/\s+/).filter(Boolean).map(pattern);
  const words = patterns.map((p) => new RegExp(p, "iu"));
  const found = (element) => words.every((word) => word.test(texts.get(element)));
  const fits = (name, element) => !chosen.get(name) || [undefined, chosen.get(name)].includes(element.dataset[name]);
  const isTicked = (name, item) => [undefined, ...chosen.getAll(name)].includes(item.dataset[name]);
  const matching = items.filter((item) => ["profile", "level", "check", "kind"].every((name) => fits(name, item)) && found(item));
  const shown = matching.filter((item) => isTicked("result", item) && isTicked("standing", item));

  for (const item of items) item.hidden = !shown.includes(item);
  all("#findings, #scenarios").forEach(count);
  for (const box of all("[type=checkbox]", form)) {
    box.nextElementSibling.textContent = matching.filter((item) => item.dataset[box.name] === box.value).length;
  }

  // A requirement is shown if its own text matches. Without a search, it follows what it links to.
  const narrowed = Boolean(chosen.get("level")) || form.querySelector("[name=result]:not(:checked)") !== null;
  for (const table of all("#requirements .card")) {
    for (const row of all(".requirement", table)) {
      const linked = all("a", row).some((a) => !target(a.hash)?.hidden);
      const byText = fits("profile", table) && found(row);
      row.hidden = !(words.length > 0 ? byText && (linked || !narrowed) : linked || byText && !narrowed);
    }
    table.hidden = table.querySelector(".requirement:not([hidden])") === null;
  }

  mark([...shown, ...all(".requirement:not([hidden])")], patterns);
  if (words.length > 0) {
    unsearched ??= items.filter((item) => item.open);
    for (const details of [...shown, ...all("details.value:has(mark)")]) details.open = true;
  } else if (unsearched) {
    for (const item of items) item.open = unsearched.includes(item);
    unsearched = null;
  }
  aim();
}

// aim scrolls each box to its first match or, in a timeline, to the fault.
function aim(root = document) {
  const rows = all("[open] :is(.scroll, .message)", root).map((box) => [box, box.querySelector("mark") ?? box.querySelector("tr.fault")]);
  for (const [box, row] of rows) {
    if (row) box.scrollTop += row.getBoundingClientRect().top - box.getBoundingClientRect().top - box.clientHeight / 4;
  }
}

// Links. Each entry of the history holds the view as it was left, which Back restores.

function view() {
  return {
    fields: [...form.elements].map((field) => (field.type === "checkbox" ? field.checked : field.value)),
    open: items.map((item) => item.open),
    scroll: scrollY,
  };
}

function restore(saved) {
  [...form.elements].forEach((field, i) => (field[field.type === "checkbox" ? "checked" : "value"] = saved.fields[i]));
  filter();
  items.forEach((item, i) => (item.open = saved.open[i]));
  scrollTo(0, saved.scroll);
}

function visit(element, change) {
  const hash = "#" + encodeURI(element.id);
  history.replaceState(view(), "");
  if (hash !== location.hash) history.pushState(null, "", hash);
  change();
  history.replaceState(view(), "");
}

function reveal(element) {
  if (items.includes(element)) {
    if (element.hidden) {
      form.reset();
      filter();
    }
    element.open = true;
    element.querySelector("summary").focus({ preventScroll: true });
  } else if (element?.matches("section")) {
    // The click's default would have moved the keyboard's place, but it was prevented.
    const heading = element.querySelector("h2");
    heading.tabIndex = -1;
    heading.focus({ preventScroll: true });
  }
  element?.scrollIntoView();
}

function toggle(item) {
  if (!item.open) {
    visit(item, () => (item.open = true));
    return;
  }
  item.open = false;
  if (target(location.hash) === item) history.replaceState(view(), "", location.href.split("#")[0]);
}

async function copy(button) {
  const command = button.previousElementSibling;
  try {
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = "Copied";
  } catch {
    // A page served over plain HTTP has no clipboard.
    getSelection().selectAllChildren(command);
    button.textContent = "Selected";
  }
}

document.addEventListener("click", (event) => {
  // Links to files are left to the browser.
  const control = event.target.closest("a[href^='#'], button, details[id] > summary");
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const linked = control.hash && target(control.hash);
  if (linked) visit(linked, () => reveal(linked));
  else if (control.matches("button")) copy(control);
  else if (control.matches("summary")) toggle(control.parentElement);
});
for (const item of items) item.addEventListener("toggle", () => aim(item));
for (const button of all(".copy button")) {
  button.hidden = false;
  button.addEventListener("blur", () => (button.textContent = "Copy"));
}
form.hidden = false;
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("popstate", (event) => (event.state ? restore(event.state) : reveal(target(location.hash))));
reveal(target(location.hash));
aim();
