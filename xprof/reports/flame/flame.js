"use strict";
const HINT = "Click a box to zoom in, and one above it or Escape to zoom out.";
const search = document.getElementById("search");
const statusLine = document.getElementById("status");
// For each root its boxes in document order, where a box comes before all that are below it.
const graphs = Array.from(document.querySelectorAll(".root"), (group) =>
  Array.from(group.querySelectorAll(".box"), (element) => ({
    element,
    name: element.querySelector("text").textContent,
    start: Number(element.dataset.start),
    end: Number(element.dataset.start) + Number(element.dataset.ns),
    depth: Number(element.dataset.depth),
  })));
let summary = HINT;

function zoom(boxes, view) {
  const scale = 100 / (view.end - view.start);
  for (const box of boxes) {
    const start = Math.max(box.start, view.start);
    const width = Math.min(box.end, view.end) - start;
    box.element.classList.toggle("away", width <= 0);
    box.element.classList.toggle("outer", box.depth < view.depth);
    box.element.setAttribute("x", `${(start - view.start) * scale}%`);
    box.element.setAttribute("width", `${Math.max(width, 0) * scale}%`);
  }
}

// Returns the share that it found. A match below another counts once.
function highlight(boxes, wanted) {
  let covered = 0;
  let reached = 0;
  for (const box of boxes) {
    const matches = wanted !== "" && box.depth > 0 && box.name.toLowerCase().includes(wanted);
    box.element.classList.toggle("found", matches);
    if (matches && box.start >= reached) {
      covered += box.end - box.start;
      reached = box.end;
    }
  }
  return `${((100 * covered) / boxes[0].end).toFixed(2)}% of ${boxes[0].name.split(":")[0]}`;
}

function find() {
  const wanted = search.value.toLowerCase();
  const shares = graphs.map((boxes) => highlight(boxes, wanted));
  summary = wanted === "" ? HINT : `Found: ${shares.join(", ")}`;
  statusLine.textContent = summary;
}

for (const boxes of graphs) {
  for (const box of boxes) {
    box.element.addEventListener("click", () => zoom(boxes, box));
    box.element.addEventListener("mouseenter", () => {
      statusLine.textContent = box.element.querySelector("title").textContent;
    });
    box.element.addEventListener("mouseleave", () => {
      statusLine.textContent = summary;
    });
  }
  document.addEventListener("keydown", (event) => event.key === "Escape" && zoom(boxes, boxes[0]));
}
search.addEventListener("input", find);
search.hidden = false;
document.documentElement.setAttribute("width", "100%");
if (graphs.length > 0) {
  find();
}
