// The SVG file's own script: its graphs fill the window.
if (FLAMES.roots.length > 0) {
  const area = document.getElementById("graphs");
  const top = Number(area.getAttribute("y"));
  const { press, controls } = flameGraphs(FLAMES, area, {
    room: () => innerHeight - top,
    say: (text) => (document.getElementById("status").textContent = text),
    resized: (height) => document.documentElement.setAttribute("height", top + height > innerHeight ? top + height : "100%"),
  });
  document.documentElement.setAttribute("width", "100%");
  document.getElementById("controls").append(controls);
  document.addEventListener("keydown", press);
}
