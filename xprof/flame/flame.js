"use strict";
const HINT = "Click a box to zoom in, and one below it or Escape to zoom out.";
const search = document.getElementById("search");
const statusLine = document.getElementById("status");
// In document order, where a box comes before all that are above it.
const boxes = Array.from(document.querySelectorAll(".box"), (element) => ({
  element,
  name: element.querySelector("text").textContent,
  start: Number(element.dataset.start),
  end: Number(element.dataset.start) + Number(element.dataset.ns),
  depth: Number(element.dataset.depth),
}));
const roots = boxes.filter((box) => box.depth === 0);
const whole = { start: 0, end: Math.max(0, ...roots.map((root) => root.end)), depth: -1 };
let view = whole;
let summary = HINT;

function zoom(chosen) {
  view = chosen === view ? whole : chosen;
  for (const box of boxes) {
    const start = Math.max(box.start, view.start);
    const width = Math.min(box.end, view.end) - start;
    const scale = 100 / (view.end - view.start);
    box.element.classList.toggle("away", width <= 0);
    box.element.classList.toggle("outer", box.depth < view.depth);
    box.element.setAttribute("x", `${(start - view.start) * scale}%`);
    box.element.setAttribute("width", `${Math.max(width, 0) * scale}%`);
  }
}

// A match above another counts once.
function shareFound(root, found) {
  let covered = 0;
  let reached = root.start;
  for (const box of found.filter((each) => each.end <= root.end)) {
    if (box.start >= reached) {
      covered += box.end - box.start;
      reached = box.end;
    }
  }
  return `${((100 * covered) / (root.end - root.start)).toFixed(2)}% of ${root.name}`;
}

function find() {
  const wanted = search.value.toLowerCase();
  const found = boxes.filter((box) =>
    box.element.classList.toggle("found", wanted !== "" && box.name.toLowerCase().includes(wanted)));
  summary = wanted === "" ? HINT : `Found: ${roots.map((root) => shareFound(root, found)).join(", ")}`;
  statusLine.textContent = summary;
}

for (const box of boxes) {
  box.element.addEventListener("click", () => zoom(box));
  box.element.addEventListener("mouseenter", () => {
    statusLine.textContent = box.element.querySelector("title").textContent;
  });
  box.element.addEventListener("mouseleave", () => {
    statusLine.textContent = summary;
  });
}
document.addEventListener("keydown", (event) => event.key === "Escape" && zoom(whole));
search.addEventListener("input", find);
search.hidden = false;
document.documentElement.setAttribute("width", "100%");
if (boxes.length > 0) {
  find();
}
