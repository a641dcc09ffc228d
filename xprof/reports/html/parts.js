// What the sections are built from.

// For each colour of page.css, what it stands for.
const COLOUR_TITLES = {
  kernel: "Kernels", transfer: "Transfers", submit: "Submitting", wait: "Waiting", compile: "Compiling",
  allocate: "Allocating", message: "Messages", other: "Other", range: "Ranges", host: "Host code",
};

const section = (title, controls, ...content) =>
  html("section", { id: title.toLowerCase().replaceAll(" ", "-") }, html("div", { class: "title" }, html("h2", {}, title), controls), content);
const card = (...content) => html("div", { class: "card" }, content);
const remark = (...content) => content.some(Boolean) && html("p", { class: "remark" }, content);
const button = (text, click) => html("button", { type: "button", click }, text);
const swatch = (colour) => html("i", { class: "swatch", style: `background:var(--${colour})` });
const legend = (colours) =>
  html("div", { class: "legend" }, Object.keys(COLOUR_TITLES).filter((each) => colours.includes(each)).map((each) => html("span", {}, swatch(each), COLOUR_TITLES[each])));

// For what needs to know its size.
const waitingToBeShown = [];
const whenShown = (action) => waitingToBeShown.push(action);

// Shows lines beside the pointer, the first in bold; or with none, hides them.
function showTip(event, lines) {
  const tip = document.getElementById("tip");
  tip.hidden = !lines;
  if (!lines) return;
  tip.replaceChildren(html("b", {}, lines[0]), ...lines.slice(1).map((line) => html("div", {}, line)));
  tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, document.documentElement.clientWidth - tip.offsetWidth - 4))}px`;
  tip.style.top = `${Math.min(event.clientY + 16, innerHeight - tip.offsetHeight - 4)}px`;
}
const withTip = (lines) => ({ pointermove: (event) => showTip(event, lines), pointerleave: () => showTip() });

// Each part has a title, a colour and a time. The bar's full width is `whole`.
function stackedBar(parts, whole, { hasLabels = false } = {}) {
  const partOf = (part) =>
    html("span", { style: `width:${(100 * part.time) / whole}%;background:var(--${part.colour})`, ...withTip([part.title, `${timeText(part.time)}, ${shareText(part.time, whole)}`]) },
      hasLabels && part.time > 0.0075 * (part.title.length + 6) * whole && html("span", {}, `${part.title} ${shareText(part.time, whole, 0)}`));
  const label = parts.map((part) => `${part.title} ${timeText(part.time)}`).join(", ");
  return html("div", { class: `bar${hasLabels ? " large" : ""}`, role: "img", "aria-label": label }, parts.filter((part) => part.time > 0).map(partOf));
}

// A line for each: a name, a bar, and a figure.
const barList = (lines) =>
  html("div", { class: "bars" }, lines.map(({ name, bar, figure }) => [html("span", { class: "name", title: name }, name), bar, html("span", { class: "figure" }, figure)]));

// The longest few of `parts`, of which `whole` is the sum.
function longestParts(title, detail, parts, whole) {
  const SHOWN = 7;
  const shown = parts.filter((part) => part.time > 0).slice(0, SHOWN);
  const rest = whole - sumOf(shown, (part) => part.time);
  if (parts.length > SHOWN && rest > 0) shown.push({ title: "all others", colour: "faint", time: rest });
  return shown.length > 0 && card(html("h3", {}, title, " ", html("span", { class: "muted" }, `${timeText(whole)} ${detail}`)),
    barList(shown.map((part) => ({ name: part.title, bar: stackedBar([part], whole), figure: timeText(part.time) }))),
    new Set(parts.slice(0, SHOWN).map((part) => part.colour)).size > 1 && legend(shown.map((part) => part.colour)));
}
