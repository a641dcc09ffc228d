"use strict";
// Makes elements, and words numbers as the text reports do. A string always becomes a text node.

function maker(namespace) {
  return (tag, attributes = {}, ...children) => {
    const element = document.createElementNS(namespace, tag);
    for (const [name, value] of Object.entries(attributes)) {
      if (typeof value === "function") element.addEventListener(name, value);
      else if (value !== undefined && value !== false) element.setAttribute(name, value);
    }
    for (const child of children.flat(Infinity)) {
      if (child) element.append(child);
    }
    return element;
  };
}
const html = maker("http://www.w3.org/1999/xhtml");
const svg = maker("http://www.w3.org/2000/svg");

// `units` has each unit's name, and how many of it make the next.
function scaled(value, units) {
  let at = 0;
  while (units[at][1] && Math.abs(value) >= units[at][1] - 0.005) value /= units[at++][1];
  return `${value.toFixed(at === 0 && Number.isInteger(value) ? 0 : 2)} ${units[at][0]}`;
}
const timeText = (ns) => scaled(ns, [["ns", 1000], ["µs", 1000], ["ms", 1000], ["s", 60], ["min", 60], ["h"]]);
const bytesText = (bytes) => scaled(bytes, [["B", 1000], ["kB", 1000], ["MB", 1000], ["GB", 1000], ["TB", 1000], ["PB"]]);
const shareText = (part, whole, digits = 1) => `${(whole > 0 ? (100 * part) / whole : 0).toFixed(digits)}%`;
const countText = (count) => count.toLocaleString("en-US");
const counted = (count, one, several = `${one}s`) => `${countText(count)} ${count === 1 ? one : several}`;
const sumOf = (list, valueOf) => list.reduce((sum, each) => sum + valueOf(each), 0);
const mostOf = (list, valueOf) => list.reduce((most, each) => Math.max(most, valueOf(each)), 0);
