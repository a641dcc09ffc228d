// The small timeline: a canvas with a row for each lane and each series, which zooms and pans.

const [SERIES_HEIGHT, HEADING_HEIGHT, AXIS_HEIGHT] = [46, 24, 22];

// From the forms that overview.c and curve.h describe.
function groupsOf(lane, names) {
  const groups = [];
  for (let at = 0, start = 0; at < lane.groups.length; at += 5) {
    const [after, length, name, count, busy] = lane.groups.slice(at, at + 5);
    start += after;
    groups.push({ start, end: start + length, name: names[name][0], colour: names[name][1], count, busy: count > 1 ? busy : length });
  }
  return groups;
}

function pointsOf(series) {
  const points = [];
  for (let at = 0; at < series.points.length; at += 4) {
    const [start, least, most, last] = series.points.slice(at, at + 4);
    points.push({ start, least, most, last });
  }
  return points;
}

// Of a process's lanes of one kind, the busiest keep their rows, and the others share one.
function busiestLanes(lanes, limit) {
  const busyOf = new Map(lanes.map((lane) => [lane, sumOf(lane.groups, (group) => group.busy)]));
  const most = mostOf(lanes, (lane) => busyOf.get(lane));
  const rest = [...lanes].sort((a, b) => busyOf.get(b) - busyOf.get(a)).filter((lane, at) => at >= limit || busyOf.get(lane) < 0.05 * most);
  if (rest.length < 2 || lanes.length <= 3) return lanes;
  const title = ["Other ranges", "Other threads", "Other queues"][rest[0].kind];
  return [...lanes.filter((lane) => !rest.includes(lane) && lane.title !== title),
    { ...rest[0], title, detail: "", depth: 99, groups: lanes.filter((lane) => rest.includes(lane) || lane.title === title).flatMap((lane) => lane.groups) }];
}

// Each with its place from the top. A process has a heading if there are several.
function overviewRows(data, isJob) {
  const alike = {};
  for (const lane of data.lanes) (alike[[lane.rank, lane.pid, lane.kind]] ??= []).push({ ...lane, groups: groupsOf(lane, data.names) });
  const lanes = Object.values(alike).flatMap((each) => busiestLanes(each, data.ranksShown > 4 ? 3 : 12));
  const all = [
    ...lanes.map((lane) => ({ ...lane, height: lanes.length > 8 ? 24 : 40 })),
    ...data.series.map((series) => ({ ...series, height: SERIES_HEIGHT, kind: 3, depth: 0, points: pointsOf(series) })),
  ].sort((a, b) => a.rank - b.rank || !a.pid - !b.pid || a.pid - b.pid || a.kind - b.kind || a.depth - b.depth);
  const isSameProcess = (a, b) => a?.rank === b.rank && a?.pid === b.pid;
  const hasHeadings = isJob || !isSameProcess(all[0], all.at(-1));
  const headingOf = (row) => ({
    height: HEADING_HEIGHT,
    isHeading: true,
    title: isJob ? `Rank ${row.rank}` : row.unit ? "Counters" : `Process ${row.pid}`,
    detail: isJob && row.unit ? "counters" : row.program,
  });
  const rows = all.flatMap((row, at) => (hasHeadings && !isSameProcess(all[at - 1], row) ? [headingOf(row), row] : [row]));
  rows.reduce((top, row) => (row.top = top) + row.height, AXIS_HEIGHT);
  return rows;
}

function valueText(row, value) {
  if (row.isBytes || row.unit?.startsWith("bytes")) return bytesText(value) + (row.unit === "bytes/s" ? "/s" : "");
  if (row.unit === "Hz") return `${countText(Math.round(value / 1e6))} MHz`;
  return row.unit ? `${Number(value.toPrecision(4))} ${{ C: "°C", "count/s": "/s" }[row.unit] ?? row.unit}` : String(Number(value.toPrecision(6)));
}

// `view` has the times at the two edges, the width, the pen, and a function that gives colours.
const xOf = (view, ns) => ((ns - view.start) * view.width) / (view.end - view.start);

function drawAxis(view, height) {
  const { pen } = view;
  const rough = ((view.end - view.start) * 110) / view.width;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((each) => each * power >= rough);
  const [unit, size] = [["s", 1e9], ["ms", 1e6], ["µs", 1e3], ["ns", 1]].find((each) => view.end >= each[1]);
  const digits = Math.max(0, Math.ceil(Math.log10(size / step) - 1e-9));
  for (let tick = Math.ceil(view.start / step); tick * step <= view.end; tick++) {
    const x = Math.round(xOf(view, tick * step));
    const text = `${((tick * step) / size).toFixed(digits)} ${unit}`;
    pen.fillStyle = view.colour("line");
    pen.fillRect(x, 4, 1, height);
    pen.fillStyle = view.colour("muted");
    if (x + 4 + pen.measureText(text).width < view.width) pen.fillText(text, x + 4, 11);
  }
}

function drawSlice(view, group, left, right, top, height) {
  const { pen } = view;
  pen.fillStyle = view.colour(group.colour);
  pen.fillRect(left, top, right - left - 0.7, height);
  const fitting = Math.floor((right - left - 8) / 6.6);
  if (fitting < 4) return;
  pen.fillStyle = view.colour("on-colour");
  pen.fillText(group.name.length > fitting ? `${group.name.slice(0, fitting - 1)}…` : group.name, left + 4, top + height / 2 + 1, right - left - 8);
}

// What is too narrow to be seen alone fills its column of pixels by the share of time that it takes.
function drawLane(view, row) {
  const [top, height] = [row.top + 2, row.height - 4];
  const nsOfPixel = (view.end - view.start) / view.width;
  const shares = new Map();
  for (const group of row.groups) {
    if (group.end < view.start || group.start > view.end) continue;
    const left = Math.max(xOf(view, group.start), 0);
    const right = Math.min(xOf(view, Math.max(group.end, group.start + 1)), view.width);
    if (group.count === 1 && group.busy >= 4 * nsOfPixel) {
      drawSlice(view, group, left, right, top, height);
      continue;
    }
    if (!shares.has(group.colour)) shares.set(group.colour, new Float32Array(view.width));
    const columns = shares.get(group.colour);
    const density = Math.max(group.busy, 1) / Math.max(group.end - group.start, 1);
    for (let x = Math.floor(left); x < right; x++) columns[x] += density * (Math.min(right, x + 1) - Math.max(left, x));
  }
  const layers = [...shares].sort();
  for (let x = 0; x < view.width; x++) {
    const sum = sumOf(layers, (layer) => layer[1][x]);
    const filled = Math.max(2, Math.min(sum, 1) * height);
    let bottom = top + height;
    for (const [colour, columns] of layers.filter((layer) => layer[1][x] > 0)) {
      const part = (filled * columns[x]) / sum;
      view.pen.fillStyle = view.colour(colour);
      view.pen.fillRect(x, (bottom -= part), 1, part);
    }
  }
}

function drawSeries(view, row) {
  const { pen } = view;
  const startsAtZero = row.isBytes || row.unit;
  const low = startsAtZero ? 0 : Math.min(...row.points.map((point) => point.least));
  const high = Math.max(...row.points.map((point) => point.most));
  const bottom = row.top + row.height - 3;
  const yOf = (value) => bottom - (high > low ? (value / 2 - low / 2) / (high / 2 - low / 2) : startsAtZero ? 0 : 0.5) * (row.height - (row.unit ? 21 : 8));
  const clamped = (ns) => Math.max(-2, Math.min(xOf(view, ns), view.width + 2));
  const line = new Path2D();
  row.points.forEach((point, at) => {
    const x = clamped(point.start);
    for (const value of [point.least, point.most, point.last]) line.lineTo(x, yOf(value));
    line.lineTo(clamped(row.points[at + 1]?.start ?? Infinity), yOf(point.last));
  });
  pen.strokeStyle = pen.fillStyle = view.colour(row.isBytes ? "allocate" : "submit");
  pen.stroke(line);
  line.lineTo(view.width + 2, bottom);
  line.lineTo(clamped(row.points[0].start), bottom);
  pen.globalAlpha = 0.2;
  pen.fill(line);
  pen.globalAlpha = 1;
  pen.fillStyle = view.colour("muted");
  pen.fillText(startsAtZero ? `peak ${valueText(row, high)}` : `${valueText(row, low)} to ${valueText(row, high)}`, 4, row.top + 11);
}

// The lines that tell what a row has at a time, within `slack` of it.
function whatIsAt(row, ns, slack) {
  if (row?.points) {
    const point = row.points.findLast((each) => each.start <= ns + slack);
    const spread = point?.most > point?.least ? ` (${valueText(row, point.least)} to ${valueText(row, point.most)})` : "";
    return point && [row.title, `${valueText(row, point.last)}${spread} at ${timeText(ns)}`];
  }
  const near = row?.groups?.filter((each) => each.start <= ns + slack && each.end >= ns - slack) ?? [];
  if (near.length === 0) return undefined;
  const main = near.reduce((a, b) => (b.busy > a.busy ? b : a));
  const count = sumOf(near, (each) => each.count);
  return main.count === 1
    ? [main.name, `${timeText(main.busy)}, from ${timeText(main.start)}${count > 1 ? `; ${countText(count - 1)} more here` : ""}`]
    : [main.name, `is the longest of ${countText(main.count)}, which take ${timeText(main.busy)} of ${timeText(main.end - main.start)}`];
}

function overviewSection(data, run) {
  const rows = overviewRows(data, run.isJob);
  const height = rows.at(-1).top + rows.at(-1).height;
  const whole = Math.max(1000, run.wall, mostOf(rows, (row) => mostOf(row.groups ?? row.points ?? [], (each) => each.end ?? each.start)));
  const canvas = html("canvas", { tabindex: 0, role: "img", "aria-label": "Timeline. Plus and minus zoom, the arrow keys move, and Escape shows all." });
  const selection = html("div", { class: "selection", hidden: true });
  const shown = html("output", { class: "muted" });
  const view = { start: 0, end: whole, pen: canvas.getContext("2d") };
  const nsAt = (event) => view.start + (event.offsetX * (view.end - view.start)) / view.width;
  let pressed;
  let chosenRow = -1;

  function draw() {
    const style = getComputedStyle(canvas);
    const colours = {};
    view.colour = (name) => (colours[name] ??= style.getPropertyValue(`--${name}`));
    view.width = Math.max(canvas.clientWidth, 1);
    Object.assign(canvas, { width: view.width * devicePixelRatio, height: height * devicePixelRatio });
    Object.assign(view.pen, { font: `11.5px ${style.fontFamily}`, textBaseline: "middle" });
    view.pen.scale(devicePixelRatio, devicePixelRatio);
    drawAxis(view, height);
    for (const row of rows) {
      view.pen.fillStyle = view.colour(row.isHeading ? "raised" : "line");
      view.pen.fillRect(0, row.top, view.width, row.isHeading ? row.height : 0.5);
      if (row.groups) drawLane(view, row);
      if (row.points) drawSeries(view, row);
    }
    if (chosenRow >= 0) {
      view.pen.fillStyle = view.colour("text");
      view.pen.fillRect(view.width / 2 - 1, rows[chosenRow].top, 2, rows[chosenRow].height);
    }
    const found = whatIsAt(rows[chosenRow], (view.start + view.end) / 2, (view.end - view.start) / view.width);
    shown.textContent = found?.join(" ") ?? `Showing ${timeText(view.end - view.start)} of ${timeText(whole)}`;
  }

  function show(start, length) {
    const kept = Math.min(Math.max(length, 1000), whole);
    view.start = Math.max(0, Math.min(start, whole - kept));
    view.end = view.start + kept;
    draw();
  }
  const zoom = (factor, at = (view.start + view.end) / 2) => show(at - (at - view.start) * factor, (view.end - view.start) * factor);
  const pan = (share) => show(view.start + share * (view.end - view.start), view.end - view.start);
  function choose(step) {
    chosenRow = Math.max(-1, Math.min(chosenRow + step, rows.length - 1));
    draw();
  }
  const keys = {
    "+": () => zoom(0.5), "=": () => zoom(0.5), "-": () => zoom(2), Escape: () => show(0, whole),
    ArrowLeft: () => pan(-0.1), ArrowRight: () => pan(0.1), ArrowUp: () => choose(-1), ArrowDown: () => choose(1),
  };

  canvas.onkeydown = (event) => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    keys[event.key]();
    event.preventDefault();
  };
  canvas.onpointerdown = (event) => {
    pressed = { x: event.offsetX, ns: nsAt(event) };
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    const row = rows.findLast((each) => each.top <= event.offsetY);
    showTip(event, !pressed && whatIsAt(row, nsAt(event), (view.end - view.start) / view.width));
    selection.hidden = !pressed;
    if (pressed) Object.assign(selection.style, { left: `${Math.min(pressed.x, event.offsetX)}px`, width: `${Math.abs(event.offsetX - pressed.x)}px` });
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (event.type === "pointerup" && pressed && Math.abs(event.offsetX - pressed.x) > 4) show(Math.min(pressed.ns, nsAt(event)), Math.abs(nsAt(event) - pressed.ns));
    pressed = undefined;
    selection.hidden = true;
  };
  canvas.onpointerleave = () => showTip();
  canvas.ondblclick = keys.Escape;
  canvas.onwheel = (event) => {
    if (event.ctrlKey || event.metaKey) zoom(Math.exp(Math.max(-0.4, Math.min(event.deltaY / 100, 0.4))), nsAt(event));
    else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(event.deltaX / view.width);
    else return;
    event.preventDefault();
  };
  canvas.style.height = `${height}px`;
  whenShown(draw);
  addEventListener("resize", draw);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);

  const labelOf = (row) =>
    html("div", { class: row.isHeading ? "heading" : row.height > HEADING_HEIGHT && "tall", style: `height:${row.height}px`, title: `${row.title} ${row.detail}` },
      row.title, " ", html("span", { class: "muted" }, row.detail));
  return section(
    "Timeline",
    [shown, button("Zoom in", keys["+"]), button("Zoom out", keys["-"]), button("Whole run", keys.Escape)],
    card(
      html("div", { class: "overview" }, html("div", { class: "labels", style: `padding-top:${AXIS_HEIGHT}px` }, rows.map(labelOf)), html("div", { class: "plot" }, canvas, selection)),
      legend(data.names.map((name) => name[1])),
      remark(
        "Drag to zoom. What is narrower than a pixel is as tall as the share of time that it takes.",
        data.joined > 0 && ` Neighbours within ${timeText(data.joined)} are joined; iprof -r -l has every call.`,
        run.isJob && data.ranksShown < run.ranks && ` These are ${data.ranksShown} of ${countText(run.ranks)} ranks.`,
        data.lacksSeries && ` Only ${data.series.length} of the values over time are shown; iprof -r -l has all.`,
      ),
    ),
  );
}
