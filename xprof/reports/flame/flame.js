// Draws flame graphs that fit a given height, for the SVG file and for the page.

const FLAME_HINT = "Click a box, or use the arrow keys and Enter, to zoom in. Escape zooms out. “…” stands for frames that are left out.";

// From the form that json.c describes.
function flameTree(names, boxes) {
  const path = [];
  for (let at = 0; at < boxes.length; at += 3) {
    const depth = boxes[at + 2];
    path[depth] = { name: names[boxes[at]], ns: boxes[at + 1], parent: path[depth - 1], children: [] };
    path[depth].parent?.children.push(path[depth]);
  }
  return path[0];
}

function flameHeight(node, narrowestNs) {
  return 1 + mostOf(node.children, (child) => (child.ns >= narrowestNs ? flameHeight(child, narrowestNs) : 0));
}

// The boxes of `focus` and below. Where the rows are too few, frames that only pass their time on
// to one callee are left out, the outermost first. What is still too deep is cut.
function flameLayout(root, focus, rows, isWanted) {
  const [NARROWEST, NARROWEST_TO_FIT, PASSES_ON] = [0.001, 0.01, 0.95];
  const outer = focus === root ? [] : [...new Set([root, focus.parent])];
  const boxes = outer.map((node, row) => ({ node, row, start: 0, width: 1, hidden: [], isOuter: true }));

  function place(node, start, row, hidden) {
    const isCut = row + 1 >= rows && node.children.length > 0;
    boxes.push({ node, row, start, width: node.ns / focus.ns, hidden, isCut });
    for (const child of isCut ? [] : node.children.filter((each) => each.ns >= NARROWEST * focus.ns)) {
      const skipped = [];
      let shown = child;
      let excess = row + 1 + flameHeight(child, NARROWEST_TO_FIT * focus.ns) - rows;
      for (; excess > 0 && shown.children[0]?.ns >= PASSES_ON * node.ns && !isWanted(shown); excess--) {
        skipped.push(shown.name);
        shown = shown.children[0];
      }
      place(shown, start, row + 1, skipped);
      start += child.ns / focus.ns;
    }
  }
  place(focus, 0, outer.length, []);
  return boxes;
}

// Draws into the <svg> `area`, and returns the controls for the caller to place.
// `room()` gives the pixels to fit into, `say` takes a line of status, and `resized` the pixels used.
function flameGraphs(data, area, { room, say, resized }) {
  const [ROW_HEIGHT, ROOT_MARGIN, FEWEST_ROWS] = [18, 14, 8];
  const graphs = data.roots.map((boxes) => flameTree(data.names, boxes)).map((root) => ({ root, focus: root }));
  const search = html("input", { type: "search", placeholder: "Search functions", "aria-label": "Search functions", input: draw });
  const fullDepth = html("input", { type: "checkbox", change: draw });
  let drawn = [];
  let current;

  const isWanted = (node) => search.value !== "" && node.parent !== undefined && node.name.toLowerCase().includes(search.value.toLowerCase());
  // A match below another counts once.
  const wantedNs = (node) => (isWanted(node) ? node.ns : sumOf(node.children, wantedNs));
  const summary = () =>
    search.value === "" ? FLAME_HINT : `Found: ${graphs.map(({ root }) => `${shareText(wantedNs(root), root.ns, 2)} of ${root.name}`).join(", ")}`;
  const describe = ({ node, graph }) => `${timeText(node.ns)}, ${shareText(node.ns, graph.root.ns, 2)} of ${graph.root.name}: ${node.name}`;

  // The device's side is blue, with its commands green, and the CPU's is warm.
  function colourOf({ node, graph }) {
    const hue = graph.root.name !== "device" ? 14 : node.children.length > 0 ? 195 : 125;
    return `hsl(${hue + ((node.name.length * 7) % 30)},70%,72%)`;
  }

  // A nested <svg> clips its label, with no need to measure that.
  function elementOf(box, y) {
    const { node, hidden } = box;
    const isFound = isWanted(node) || (box.isCut && wantedNs(node) > 0);
    // A narrow box would show nothing but a namespace.
    const name = box.width < 0.2 ? node.name.replace(/^(\w+::)+/, "") : node.name;
    const label = `${hidden.length > 0 ? "… " : ""}${name}${node.parent ? "" : `: ${timeText(node.ns)}`}`;
    return svg(
      "svg",
      {
        class: `box${box.isOuter ? " outer" : ""}${isFound ? " found" : ""}`,
        x: `${100 * box.start}%`, y, width: `${100 * box.width}%`, height: ROW_HEIGHT - 1,
        click: () => zoom(box), mouseenter: () => say(describe(box)), mouseleave: () => say(summary()),
      },
      svg("title", {}, describe(box), hidden.length > 0 && `\n\nCalled through:\n${hidden.join("\n")}`),
      svg("rect", { width: "100%", height: "100%", fill: colourOf(box) }),
      box.isCut && svg("rect", { class: "cut", y: ROW_HEIGHT - 4, width: "100%", height: 3 }),
      box.width > 0.015 && svg("text", { x: 4, y: 13 }, label),
    );
  }

  // The rows that one root does not need go to the other.
  function rowsOf(graph) {
    const all = Math.floor((room() - graphs.length * ROOT_MARGIN) / ROW_HEIGHT);
    const needed = (other) => Math.min(flameHeight(other.focus, 0.001 * other.focus.ns) + (other.focus === other.root ? 0 : 2), Math.floor(all / 2));
    return fullDepth.checked ? Infinity : Math.max(FEWEST_ROWS, all - sumOf(graphs, (other) => (other === graph ? 0 : needed(other))));
  }

  function draw() {
    let top = 0;
    drawn = graphs.flatMap((graph) => {
      const boxes = flameLayout(graph.root, graph.focus, rowsOf(graph), isWanted);
      for (const box of boxes) {
        Object.assign(box, { graph, y: top + box.row * ROW_HEIGHT });
        box.element = elementOf(box, box.y);
      }
      top += (mostOf(boxes, (box) => box.row) + 1) * ROW_HEIGHT + ROOT_MARGIN;
      return boxes;
    });
    area.replaceChildren(svg("g", {}, drawn.map((box) => box.element)));
    current = drawn.find((box) => box.node === current?.node);
    current?.element.classList.add("current");
    resized(top);
    say(summary());
  }

  function zoom(box) {
    box.graph.focus = box.node;
    current = box;
    draw();
  }

  function neighbour(key) {
    if (!current) return drawn[0];
    const overlaps = (box) => box.graph !== current.graph || (box.start < current.start + current.width - 1e-9 && current.start < box.start + box.width - 1e-9);
    const inRow = drawn.filter((box) => box.y === current.y);
    const inColumn = drawn.filter(overlaps).sort((a, b) => a.y - b.y);
    return {
      ArrowLeft: inRow[inRow.indexOf(current) - 1],
      ArrowRight: inRow[inRow.indexOf(current) + 1],
      ArrowUp: inColumn.findLast((box) => box.y < current.y),
      ArrowDown: inColumn.find((box) => box.y > current.y),
    }[key] ?? current;
  }

  function press(event) {
    if (event.key === "Escape") {
      for (const graph of graphs) graph.focus = graph.root;
      draw();
    } else if (event.target.localName === "input") {
      return;
    } else if (event.key === "Enter" && current) {
      zoom(current);
    } else if (event.key.startsWith("Arrow")) {
      current?.element.classList.remove("current");
      current = neighbour(event.key);
      current.element.classList.add("current");
      say(describe(current));
      event.preventDefault();
    }
  }

  addEventListener("resize", draw);
  draw();
  return { press, controls: html("div", { class: "controls" }, html("label", {}, fullDepth, "Full depth"), search) };
}
