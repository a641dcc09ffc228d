// The page: its summary and findings, the charts, and the order of the sections.

function tiles({ run }) {
  const tile = (label, figure, detail) => html("div", { class: "card tile" }, html("div", { class: "muted" }, label), html("b", {}, figure), html("div", { class: "muted", title: detail }, detail));
  const devices = sumOf(run.devices, (device) => device.count);
  const busy = sumOf(run.devices, (device) => device.busy) / devices;
  const bound = run.devices.some((device) => device.isUpperBound) ? "≤ " : "";
  return html("div", { class: "tiles" },
    tile("Wall time", `${run.hasEnded ? "" : "≥ "}${timeText(run.wall)}`,
      run.recorded < run.wall ? `${timeText(run.recorded)} recorded` : run.isJob ? `${counted(run.ranks, "rank")} on ${counted(run.hosts, "host")}` : counted(run.processes, "process", "processes")),
    devices > 0 && tile(devices > 1 ? `Busy, mean of ${countText(devices)} devices` : "Device busy", bound + (busy <= run.recorded ? shareText(busy, run.recorded) : timeText(busy)), run.devices.map((device) => device.name).filter((name, at, all) => all.indexOf(name) === at).join(", ")),
    run.commands > 0 && tile("Device work", timeText(run.commandTime), counted(run.commands, "command")),
    tile("Calls", countText(run.calls), run.failedCalls > 0 ? `${countText(run.failedCalls)} failed` : "none failed"),
    run.toDevice + run.toHost > 0 && tile("To the device", bytesText(run.toDevice), `${bytesText(run.toHost)} to the host`),
    run.memory && tile("Peak device memory", bytesText(run.memory.peak), counted(run.memory.allocations, "allocation")),
    run.energy && tile("Energy", cellText("figure", run.energy.text), `of ${run.energy.of}`),
  );
}

function header(data) {
  const { run } = data;
  const state = !run.isComplete ? ["bad", "Incomplete"] : run.exitStatus ? ["bad", `Exit status ${run.exitStatus}`] : ["good", "Complete"];
  return html("header", { id: "summary" },
    html("div", { class: "title" }, html("h1", { title: run.command }, run.command), html("span", { class: `badge ${state[0]}` }, state[1])),
    html("p", { class: "muted" }, run.facts.join("  ·  ")),
    tiles(data),
    noteList(run.notes),
  );
}

function noteList(notes) {
  const SHOWN = 4;
  const listOf = (some) => html("ul", {}, some.map((note) => html("li", {}, note)));
  return notes.length > 0 && html("div", { class: "card notes" }, listOf(notes.slice(0, SHOWN)),
    notes.length > SHOWN && html("details", {}, html("summary", {}, `${notes.length - SHOWN} more`), listOf(notes.slice(SHOWN))));
}

function findingsSection({ explanation }) {
  const findingOf = (finding) =>
    html("li", {},
      html("div", { class: "saving" }, html("b", {}, `${explanation.isFromCounters ? "≤ " : ""}${timeText(finding.saving)}`), html("span", { class: "muted" }, `${shareText(finding.saving, explanation.time, 0)} of the run`)),
      html("div", {},
        html("div", { class: "subject" }, html("span", { class: "badge" }, finding.rule), html("code", { title: finding.subject }, finding.subject),
          finding.place && html("span", { class: "muted", title: finding.place }, finding.place)),
        html("p", {}, finding.evidence), html("p", { class: "fix" }, finding.fix)));
  return section("Findings", explanation.findings.length > 0 && html("span", { class: "muted" }, "with the time that each could save"),
    card(explanation.findings.length > 0 ? html("ol", { class: "findings" }, explanation.findings.map(findingOf)) : html("p", {}, "No known kind of waste takes a notable share of this run."),
      explanation.remarks.map((each) => remark(each))));
}

function deviceUse({ explanation }) {
  const parts = explanation?.use.filter((part) => part.time > 0) ?? [];
  const whole = sumOf(parts, (part) => part.time);
  return parts.length > 0 && card(
    html("h3", {}, explanation.devices > 1 ? `What the ${countText(explanation.devices)} devices did, and why they idled` : "What the device did, and why it idled"),
    stackedBar(parts, whole, { hasLabels: true }),
    html("div", { class: "legend" }, parts.map((part) => html("span", {}, swatch(part.colour), part.title, " ", html("span", { class: "muted" }, timeText(part.time))))));
}

function timeSection(data) {
  const chartOf = (table) => {
    const at = table.columns.findIndex((column) => column.unit === "ns");
    return longestParts(table.title, "in all", table.rows.map((row) => ({ title: row.name, colour: row.colour, time: row.cells[at] })), table.total.cells[at]);
  };
  const { explanation } = data;
  const charts = [
    explanation && longestParts("Critical path", "that the run waited for", explanation.path, explanation.pathTime),
    ...data.tables.filter((table) => table.hasChart).map(chartOf),
  ].filter(Boolean);
  const use = deviceUse(data);
  return (use || charts.length > 0) && section("Where the time went", [], use, html("div", { class: charts.length % 3 === 0 ? "charts in-threes" : "charts" }, charts));
}

function flameSection({ flames }) {
  const area = svg("svg", { width: "100%", tabindex: 0, role: "img", "aria-label": "Flame graph" });
  const status = html("output", { class: "remark status" });
  const { press, controls } = flameGraphs(flames, area, {
    room: () => innerHeight - 170,
    say: (text) => (status.textContent = text),
    resized: (height) => area.setAttribute("height", height),
  });
  const whole = section("Flame graph", controls, card(status, area));
  whole.classList.add("flames");
  whole.addEventListener("keydown", press);
  return whole;
}

function whatIsLacking(data) {
  const hints = [
    !data.run.hasTrace && ["the timeline, the critical path and exact findings", "--explain"],
    !data.run.hasStacks && ["the flame graph, and the lines of code behind the work", "--call-stacks --sample-cpu"],
  ].filter(Boolean);
  return html("footer", {}, hints.map(([what, options]) => html("p", {}, `For ${what}, record with `, html("code", {}, options), ".")),
    data.tablesLeftOut > 0 && html("p", {}, `${counted(data.tablesLeftOut, "table")} did not fit this page.`));
}

function showPage(data) {
  const sections = [
    data.explanation && findingsSection(data),
    timeSection(data),
    data.ranks && ranksSection(data),
    data.overview && overviewSection(data.overview, data.run),
    data.tables.length > 0 && tablesSection("Tables", data.tables),
    data.flames && flameSection(data),
    data.diff && tablesSection("Changes", data.diff.tables, html("p", { class: "muted" }, `Since ${data.diff.base}, the largest first.`), noteList(data.diff.notes)),
  ].filter(Boolean);
  const links = sections.map((each) => html("a", { href: `#${each.id}` }, each.querySelector("h2").textContent));
  document.title = `${data.run.command} – iprof`;
  document.body.append(
    html("nav", {}, html("div", {}, html("b", {}, "iprof"), html("a", { href: "#summary" }, "Summary"), links)),
    html("main", {}, header(data), sections, whatIsLacking(data)),
    html("div", { id: "tip", hidden: true }),
  );
  for (const action of waitingToBeShown) action();
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.type === "search") return;
    document.querySelector("[type=search]")?.focus();
    event.preventDefault();
  });
}

showPage(JSON.parse(document.getElementById("data").textContent));
