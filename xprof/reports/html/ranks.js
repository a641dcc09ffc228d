// A job's ranks against each other.

function delayChart({ delays, waiting }) {
  const chart = longestParts("Who waits for whom", "of all ranks", delays, waiting);
  if (chart) chart.classList.add("sentences");
  return chart;
}

// A square for each sender and receiver, or in a large job for each stretch of them.
function pairChart({ pairs, pairCount, count, bytes }) {
  const [MOST_SQUARES, SIDE, MARGIN] = [48, 240, 16];
  const ranks = mostOf(pairs, (pair) => Math.max(pair[0], pair[1])) + 1;
  const stretch = Math.ceil(ranks / MOST_SQUARES);
  const size = SIDE / Math.ceil(ranks / stretch);
  const squares = new Map();
  for (const [source, destination, messages, sent] of pairs) {
    const [row, column] = [source, destination].map((rank) => Math.floor(rank / stretch));
    const known = squares.get(`${row} ${column}`) ?? { row, column, messages: 0, sent: 0 };
    squares.set(`${row} ${column}`, { row, column, messages: known.messages + messages, sent: known.sent + sent });
  }
  const most = mostOf([...squares.values()], (square) => square.sent) || 1;
  const ranksText = (at) => (stretch > 1 ? `ranks ${at * stretch}-${Math.min((at + 1) * stretch, ranks) - 1}` : `rank ${at}`);
  const squareOf = ({ row, column, messages, sent }) => [
    svg("rect", {
      x: MARGIN + column * size, y: MARGIN + row * size, width: size - 0.5, height: size - 0.5, style: `fill:var(--message);opacity:${0.25 + (0.75 * sent) / most}`,
      ...withTip([`From ${ranksText(row)} to ${ranksText(column)}`, `${bytesText(sent)} in ${counted(messages, "message")}`]),
    }),
    size >= 60 && svg("text", { class: "inside", x: MARGIN + (column + 0.5) * size, y: MARGIN + (row + 0.5) * size + 4 }, bytesText(sent)),
  ];
  return pairs.length > 0 && card(
    html("h3", {}, "Who sends to whom ", html("span", { class: "muted" }, `${bytesText(bytes)} in ${counted(count, "message")}`)),
    svg("svg", { class: "pairs", width: SIDE + MARGIN, height: SIDE + MARGIN, role: "img", "aria-label": "Bytes from each rank to each" },
      svg("rect", { x: MARGIN, y: MARGIN, width: SIDE, height: SIDE, style: "fill:var(--raised)" }),
      svg("text", { x: MARGIN, y: 11 }, `to rank 0 … ${ranks - 1}`),
      svg("text", { transform: `translate(3,${MARGIN}) rotate(90)` }, `from rank 0 … ${ranks - 1}`),
      [...squares.values()].map(squareOf)),
    remark(pairs.length < pairCount && `These are the heaviest ${countText(pairs.length)} of ${countText(pairCount)} pairs.`));
}

// Few ranks have a line each, and many a column each.
function ranksSection({ ranks, run }) {
  const MOST_LINES = 32;
  const { messages } = ranks;
  const partsOf = (rank) => ranks.parts.map((part, at) => ({ ...part, time: rank[at + 1] }));
  const timeOf = (rank) => sumOf(partsOf(rank), (part) => part.time);
  const longest = mostOf(ranks.times, timeOf) || 1;
  const columnOf = (rank) =>
    html("div", withTip([`Rank ${rank[0]}`, ...partsOf(rank).map((part) => `${part.title}: ${timeText(part.time)}`)]),
      partsOf(rank).map((part) => html("span", { style: `height:${(100 * part.time) / longest}%;background:var(--${part.colour})` })));
  const chart = ranks.times.length <= MOST_LINES
    ? barList(ranks.times.map((rank) => ({ name: `Rank ${rank[0]}`, bar: stackedBar(partsOf(rank), longest, { hasLabels: ranks.times.length <= 8 }), figure: timeText(timeOf(rank)) })))
    : [html("div", { class: "columns", role: "img", "aria-label": "The time of each rank" }, ranks.times.map(columnOf)),
       html("div", { class: "ends muted" }, [ranks.times[0], ranks.times.at(-1)].map((rank) => html("span", {}, `Rank ${rank[0]}`)))];
  return section("Ranks", messages && html("span", { class: "muted" }, `Load balance ${shareText(messages.balance, 1, 0)}, communication efficiency ${shareText(messages.efficiency, 1, 0)}`),
    card(html("h3", {}, "Where each rank spent its time ", html("span", { class: "muted" }, `the longest has ${timeText(longest)}`)), chart, html("div", { class: "legend" }, ranks.parts.map((part) => html("span", {}, swatch(part.colour), part.title))),
      remark(ranks.times.length < run.ranks && `These are ${countText(ranks.times.length)} of ${countText(run.ranks)} ranks: of each stretch, the one that communicated least.`)),
    messages && html("div", { class: "charts" }, delayChart(messages), pairChart(messages)));
}
