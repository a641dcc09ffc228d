// Tables that sort and search, with each row's distribution. xprof/render/html.h has their form.

const ROWS_AT_FIRST = 12;
// Shown on request, so that a table fits a laptop's width.
const FURTHER_COLUMNS = new Set(["Min", "First", "StdDev", "Kind", "Rank min", "Rank mean", "Max in rank"]);
// The text adds its statistics at the right; here they go from the least to the greatest.
const COLUMN_ORDER = ["Time", "Time(%)", "Calls", "Error", "Average", "First", "Min", "Median", "P95", "Max", "StdDev"];

function cellText(unit, value) {
  if (value === null) return "";
  if (typeof value === "string") return unit === "text" ? value : value.replace("us", "µs").replace(/(?<=\d)(?=[^\d.%])/, " ");
  const texts = { ns: timeText, bytes: bytesText, rate: (rate) => `${bytesText(rate)}/s`, share: (share) => shareText(share, 1, 2) };
  return (texts[unit] ?? countText)(value);
}

// Of a figure that iprof has worded, such as "+1.50ms"; else undefined.
function quantityOf(text) {
  const SIZES = { ns: 1, us: 1e3, ms: 1e6, s: 1e9, min: 6e10, h: 3.6e12, B: 1, kB: 1e3, MB: 1e6, GB: 1e9, TB: 1e12, PB: 1e15, "%": 1, "": 1 };
  const PREFIXES = { "": 1, k: 1e3, M: 1e6, G: 1e9, T: 1e12 };
  const [, measured, prefix] = /^([\d.]+)([kMGT]?)(?:J|W|Hz|C|B?\/s)$/.exec(typeof text === "string" ? text : "") ?? [];
  if (measured) return measured * PREFIXES[prefix];
  const [, number, unit] = /^([+-]?[\d.]+)(\D{0,3})$/.exec(typeof text === "string" ? text : "") ?? [];
  return Object.hasOwn(SIZES, unit) ? number * SIZES[unit] : undefined;
}

// Leaves out the columns that are empty, and finds those whose texts are figures.
function tidied(table) {
  const all = table.total ? [...table.rows, table.total] : table.rows;
  const valuesAt = (at) => all.map((row) => row.cells[at]).filter((value) => value !== null && value !== "");
  const kept = table.columns.map((_, at) => at).filter((at) => valuesAt(at).length > 0);
  const placeOf = (at) => COLUMN_ORDER.indexOf(table.columns[at].title) + 1 || COLUMN_ORDER.length + 1;
  if (table.columns.some((column) => column.title === "Median")) kept.sort((a, b) => placeOf(a) - placeOf(b));
  const columnAt = (at) => {
    const isWorded = valuesAt(at).every((value) => quantityOf(value) !== undefined);
    return isWorded ? { ...table.columns[at], unit: valuesAt(at).some((value) => /^[+-]/.test(value)) ? "change" : "figure" } : table.columns[at];
  };
  const rowOf = (row) => row && { ...row, cells: kept.map((at) => (row.cells[at] === "" ? null : row.cells[at])) };
  return { ...table, columns: kept.map(columnAt), rows: table.rows.map(rowOf), total: rowOf(table.total) };
}

// All rows of a table have one logarithmic scale, from a power of ten to another.
function scaleOf(rows) {
  const values = rows.flatMap((row) => row.bins?.map((bin) => bin[0]) ?? []);
  if (values.length === 0) return undefined;
  const low = Math.floor(Math.log10(values.reduce((a, b) => Math.min(a, b)) || 1));
  const high = Math.floor(Math.log10(mostOf(values, (value) => value) || 1)) + 1;
  return { low, high, at: (ns) => (Math.log10(ns || 1) - low) / (high - low) };
}

// Heights go by the square root, so that a rare slow call is still seen.
function histogram(row, scale, { width, height, columns }) {
  const counts = new Array(columns).fill(0);
  for (const [value, count] of row.bins) counts[Math.min(columns - 1, Math.floor(scale.at(value) * columns))] += count;
  const most = Math.max(...counts);
  const edge = (at) => timeText(10 ** (scale.low + (at * (scale.high - scale.low)) / columns));
  const columnOf = (count, at) => {
    const size = Math.max(2, height * Math.sqrt(count / most));
    return svg("rect", { x: (at * width) / columns, y: height - size, width: width / columns - 0.5, height: size }, svg("title", {}, `${countText(count)} from ${edge(at)} to ${edge(at + 1)}`));
  };
  return svg("svg", { class: "histogram", width, height, style: `fill:var(--${row.colour ?? "other"})`, role: "img", "aria-label": "Distribution" },
    counts.map((count, at) => count > 0 && columnOf(count, at)));
}

// Labels every `step` powers of ten.
function scaleAxis(scale, width, step) {
  const powers = Array.from({ length: scale.high - scale.low + 1 }, (_, at) => scale.low + at).filter((power) => power % step === 0);
  const labelOf = (power) =>
    svg("text", { x: scale.at(10 ** power) * width, y: 11, "text-anchor": power === scale.low ? "start" : power === scale.high ? "end" : "middle" },
      power < 9 ? timeText(10 ** power).replace(".00", "") : `${10 ** (power - 9)} s`);
  return svg("svg", { class: "axis", width, height: 14 }, powers.map(labelOf));
}

// Returns its element, and a function that draws it for { wanted, hasAllColumns }.
function tableView(given) {
  const table = tidied(given);
  const SMALL = { width: 168, height: 18, columns: 42 };
  const LARGE = { width: 672, height: 70, columns: 112 };
  const scale = scaleOf(table.rows);
  const [head, body, foot] = ["thead", "tbody", "tfoot"].map((tag) => html(tag));
  const more = html("div", { class: "more" });
  const sorting = { column: undefined, sign: 1 };
  let settings = { wanted: "" };
  let limit = ROWS_AT_FIRST;

  // The name is column -1. Blanks go last either way.
  const keyOf = (row) => (sorting.column < 0 ? row.name : ((quantityOf(row.cells[sorting.column]) ?? row.cells[sorting.column])));
  function compare(left, right) {
    const [a, b] = [keyOf(left), keyOf(right)];
    if (a === null || b === null) return (a === null) - (b === null);
    return sorting.sign * (typeof a === "number" && typeof b === "number" ? a - b : String(a).localeCompare(String(b), "en", { numeric: true }));
  }

  const headings = [{ title: "Name", unit: "text" }, ...table.columns].map((column, at) => {
    const sort = () => {
      sorting.sign = sorting.column === at - 1 ? -sorting.sign : column.unit === "text" ? 1 : -1;
      sorting.column = at - 1;
      draw();
    };
    return html("th", { scope: "col", class: column.unit }, button(column.title, sort));
  });
  const isShown = (at) => settings.hasAllColumns || !FURTHER_COLUMNS.has(table.columns[at].title);

  function cellOf(value, at, row) {
    const { unit } = table.columns[at];
    const style = unit === "share" && value !== null && row !== table.total ? `--share:${Math.min(100 * value, 100)}%;--fill:var(--${row.colour ?? "other"})` : undefined;
    return isShown(at) && html("td", { class: unit, style }, cellText(unit, value));
  }

  function detailsOf(row) {
    const figures = table.columns.map((column, at) => row.cells[at] !== null && html("span", {}, html("span", { class: "muted" }, column.title), " ", cellText(column.unit, row.cells[at])));
    return html("tr", { class: "details" }, html("td", { colspan: head.querySelectorAll("th:not([hidden])").length },
      html("code", {}, row.name), html("div", { class: "legend" }, figures), remark(row.remark), row.bins && [histogram(row, scale, LARGE), scaleAxis(scale, LARGE.width, 1)]));
  }

  function lineOf(row) {
    const toggle = () => {
      const opens = name.getAttribute("aria-expanded") === "false";
      name.setAttribute("aria-expanded", opens);
      if (opens) line.after(detailsOf(row));
      else line.nextSibling.remove();
    };
    const name = html("button", { type: "button", "aria-expanded": "false", title: row.name, click: toggle }, row.name);
    const line = html("tr", { class: row.mood }, html("th", { scope: "row", class: "text" }, name),
      row.cells.map((value, at) => cellOf(value, at, row)), scale && html("td", {}, row.bins && histogram(row, scale, SMALL)));
    return line;
  }

  function draw(changed = settings) {
    settings = changed;
    const found = table.rows.filter((row) => [row.name, ...row.cells].some((each) => typeof each === "string" && each.toLowerCase().includes(settings.wanted)));
    if (sorting.column !== undefined) found.sort(compare);
    headings.forEach((heading, at) => {
      heading.hidden = at > 0 && !isShown(at - 1);
      heading.setAttribute("aria-sort", sorting.column !== at - 1 ? "none" : sorting.sign > 0 ? "ascending" : "descending");
    });
    body.replaceChildren(...found.slice(0, limit).map(lineOf));
    foot.replaceChildren(...(table.total && !settings.wanted ? [lineOf(table.total)] : []));
    more.hidden = found.length <= ROWS_AT_FIRST;
    more.firstChild.textContent = limit < found.length ? `Show all ${countText(found.length)} rows` : "Show fewer";
    element.hidden = found.length === 0;
    return found.length;
  }

  more.append(button("", () => {
    limit = limit === Infinity ? ROWS_AT_FIRST : Infinity;
    draw();
  }));
  head.append(html("tr", {}, headings, scale && html("th", { scope: "col", "aria-label": "Distribution" }, scaleAxis(scale, SMALL.width, scale.high - scale.low > 3 ? 3 : 1))));
  const element = card(
    html("h3", {}, table.title, " ", html("span", { class: "muted" }, table.detail)),
    html("div", { class: "scrolls" }, html("table", { class: table.rows.some((row) => row.cells.at(-1)?.length > 30) && "ends-in-text" }, head, body, foot)),
    more,
    remark(table.total?.remark),
    remark(table.rowsLeftOut > 0 && `The last ${counted(table.rowsLeftOut, "row")} did not fit this page; iprof -r has them.`),
  );
  draw();
  return { element, draw };
}

// Its search box is over all of its tables.
function tablesSection(title, tables, ...before) {
  const views = tables.map(tableView);
  const search = html("input", { type: "search", placeholder: "Search names  ( / )", "aria-label": `Search in ${title}`, input: update });
  const allColumns = html("input", { type: "checkbox", change: update });
  const status = html("output", { class: "muted" });
  const hasFurther = tables.some((table) => table.columns.some((column) => FURTHER_COLUMNS.has(column.title)));

  function update() {
    const settings = { wanted: search.value.trim().toLowerCase(), hasAllColumns: allColumns.checked };
    const found = sumOf(views, (view) => view.draw(settings));
    status.textContent = settings.wanted ? `${counted(found, "row")} found` : "";
  }
  return section(title, [status, hasFurther && html("label", {}, allColumns, "All columns"), search], before, views.map((view) => view.element));
}
