// Added to a page: uses it as a reader would, and leaves what it saw in the document.
{
  const all = (selector, within = document) => Array.from(within.querySelectorAll(selector));
  const texts = (selector, within) => all(selector, within).map((each) => each.textContent);
  const press = (element, ...keys) => keys.forEach((key) => element.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })));
  const tableOf = (title, within = "#tables") => all(`${within} .card`).find((card) => card.querySelector("h3")?.textContent.startsWith(title));
  const namesIn = (table) => texts("tbody th", table);
  const buttonOf = (text, within) => all("button", within).find((each) => each.textContent === text);
  const seen = { sections: texts("h2"), title: document.title, findings: texts(".findings .badge"), ranks: texts("#ranks > .card .name") };
  seen.delays = texts("#ranks .sentences .name");
  seen.pairs = texts("#ranks .pairs .inside");

  const device = tableOf("Device profiling");
  buttonOf("Calls", device).click();
  seen.byCalls = namesIn(device);
  buttonOf("Calls", device).click();
  seen.byCallsAgain = namesIn(device);
  seen.sortedBy = texts("[aria-sort=ascending]", device);
  seen.histograms = all("tbody .histogram", device).length;
  device.querySelector("tbody button").click();
  seen.details = texts(".details code");
  seen.ranges = tableOf("Ranges") && namesIn(tableOf("Ranges")).sort();

  press(document.body, "/");
  document.activeElement.value = "SAXPY";
  document.activeElement.dispatchEvent(new Event("input"));
  seen.found = [...new Set(all("#tables .card:not([hidden])").flatMap(namesIn))];

  const canvas = document.querySelector("canvas");
  if (canvas) {
    const status = () => document.querySelector("#timeline output").textContent;
    const whole = { status: status(), picture: canvas.toDataURL() };
    seen.lanes = all(".labels div").map((label) => label.firstChild.textContent);
    press(canvas, "+", "ArrowRight");
    seen.zooms = status() !== whole.status && canvas.toDataURL() !== whole.picture;
    press(canvas, "Escape");
    seen.zoomsBack = status() === whole.status;
  }

  const flames = document.querySelector("#flame-graph svg");
  if (flames) {
    press(flames, "ArrowDown", "ArrowDown", "ArrowDown", "Enter");
    seen.flame = { outer: all(".box.outer").length, chosen: all(".box.current").length };
  }
  if (document.getElementById("changes")) {
    const changes = tableOf("Device profiling", "#changes");
    buttonOf("Calls", changes).click();
    seen.change = { name: namesIn(changes)[0], cells: texts("tbody tr:first-child td", changes) };
  }

  seen.foreign = all("img, [onerror], script").length;
  seen.overflows = document.documentElement.scrollWidth > innerWidth;
  seen.broken = /undefined|NaN|\[object/.test(document.querySelector("main").innerHTML);
  document.body.setAttribute("data-seen", btoa(unescape(encodeURIComponent(JSON.stringify(seen)))));
}
