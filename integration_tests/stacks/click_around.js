// Added to a flame graph: uses it as a reader would, and leaves what it saw in the document.
{
  const named = (name) =>
    Array.from(document.querySelectorAll(".box")).find((box) => box.querySelector("text")?.textContent.split(":")[0] === name);
  const rectangle = (name) => named(name)?.querySelector("rect").getBoundingClientRect() ?? { width: 0 };
  const perMille = (name) => Math.round((1000 * rectangle(name).width) / rectangle("device").width);
  const widths = () => ({ heavy: perMille("heavy"), light: perMille("light") });
  const seen = { start: widths() };

  const { x, y } = rectangle("light");
  document.elementFromPoint(x + 50, y + 5).dispatchEvent(new MouseEvent("click", { bubbles: true }));
  seen.zoomed = widths();
  document.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
  seen.back = widths();

  const input = document.querySelector("[type=search]");
  input.value = "LIGH";
  input.dispatchEvent(new Event("input"));
  seen.found = Array.from(document.querySelectorAll(".found text"), (text) => text.textContent);
  seen.status = document.getElementById("status").textContent;

  const result = document.createElementNS("http://www.w3.org/2000/svg", "desc");
  result.id = "seen";
  result.textContent = JSON.stringify(seen);
  document.documentElement.append(result);
}
