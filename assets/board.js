// The grid is ordinary HTML. One canvas lies over it, and each graph is fitted into its cell.
const cells = [...document.querySelectorAll(".cell")];
const spaces = [...document.querySelectorAll(".space")];
const canvas = document.getElementById("canvas");
const buttons = cells.filter((cell) => cell.tagName === "BUTTON");
const alone = cells.length === 1;
const report = (value) => parent.postMessage({ board: SETTINGS.name, value }, "*");

const network = new vis.Network(canvas, {}, {
  physics: false,
  layout: { improvedLayout: false },
  interaction: { zoomView: false, dragView: alone, dragNodes: alone, hover: SETTINGS.editable, tooltipDelay: 80 },
});

function fit(cell) {
  const box = spaces[cell].getBoundingClientRect();
  const own = NODES.filter((node) => node.cell === cell).map((node) => node.drawn);
  const span = (key) => [Math.min(...own.map((n) => n[key])), Math.max(...own.map((n) => n[key]))];
  const [[left, right], [top, bottom]] = [span("x"), span("y")];
  const margin = Math.min(40, box.height * 0.3);
  const scale = Math.min(
    (box.width - margin) / (right - left || 1e-9), (box.height - margin) / (bottom - top || 1e-9), 70);
  const gaps = own.map((a) => Math.min(...own.map((b) => (a === b ? 1 : Math.hypot(a.x - b.x, a.y - b.y)))));
  const gap = gaps.sort((a, b) => a - b)[own.length >> 2] ?? 1;
  return {
    x: (x) => box.left + box.width / 2 + (x - (left + right) / 2) * scale,
    y: (y) => box.top + box.height / 2 + (y - (top + bottom) / 2) * scale,
    radius: Math.max(2.5, Math.min(13, margin / 2.2, scale * gap * 0.4)),
  };
}

// Labels are painted on the canvas and titles set as text, so neither can carry markup.
function nodeOptions({ id, cell, drawn }, fits) {
  const { x, y, radius } = fits[cell];
  const title = document.createElement("span");
  title.textContent = drawn.title;
  return {
    id, title, x: x(drawn.x), y: y(drawn.y), shape: "dot", size: radius, chosen: SETTINGS.editable,
    opacity: drawn.faded ? 0.35 : 1,
    borderWidth: drawn.outline ? Math.min(3, radius / 2.5) : 0.6,
    color: { background: drawn.colour, border: drawn.outline || "#6b7685", hover: "#7fd6d2", highlight: "#7fd6d2" },
  };
}

function edgeOptions({ from, to, cell, bend, drawn }, fits) {
  const thickness = Math.max(0.6, Math.min(1.6, fits[cell].radius / 5));
  return {
    from, to, width: drawn.width * thickness, dashes: drawn.dashed && [4, drawn.width > 1.5 ? 6 : 3], hoverWidth: 3,
    chosen: SETTINGS.editable,
    color: { color: drawn.colour, hover: "#0e8f8a", highlight: drawn.colour, opacity: drawn.width > 1 ? 1 : 0.75 },
    smooth: bend !== 0 && { type: bend > 0 ? "curvedCW" : "curvedCCW", roundness: Math.abs(bend) },
  };
}

let fits = [], drawnFor = "";
function draw() {
  const room = `${innerWidth} ${spaces.map((space) => space.clientHeight)}`;
  if (!innerWidth || room === drawnFor) return;
  drawnFor = room;
  fits = cells.map((_, cell) => fit(cell));
  network.setData({
    nodes: NODES.map((node) => nodeOptions(node, fits)),
    edges: EDGES.map((edge) => edgeOptions(edge, fits)),
  });
  network.setSize(`${innerWidth}px`, `${innerHeight}px`);
  network.moveTo({ position: { x: innerWidth / 2, y: innerHeight / 2 }, scale: 1 });
  document.body.dataset.drawn = NODES.length;
}

network.on("afterDrawing", (pen) => {
  const positions = network.getPositions();
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", fillStyle: "#1c2530" });
  for (const { id, cell, drawn } of NODES) {
    const radius = fits[cell]?.radius;
    if (!positions[id] || radius * network.getScale() < 5 || drawn.label.length > 7) continue;
    pen.globalAlpha = drawn.faded ? 0.55 : 1;
    pen.font = `600 ${radius * Math.min(1.2, 2.5 / (drawn.label.length + 0.4))}px system-ui, sans-serif`;
    pen.fillText(drawn.label, positions[id].x, positions[id].y + radius * 0.08);
  }
  pen.globalAlpha = 1;
});

if (buttons.length || !NODES.length) canvas.style.pointerEvents = "none";
for (const button of buttons) button.onclick = () => report(button.dataset.value);
network.on("click", ({ nodes, edges }) => {
  const number = (id) => id.split(" ")[1];
  if (!SETTINGS.editable) return;
  if (nodes.length) report(`node ${number(nodes[0])}`);
  else if (edges.length) report(`edge ${network.getConnectedNodes(edges[0]).map(number).join(" ")}`);
});
for (const [id, factor] of [["closer", 1.5], ["further", 1 / 1.5]]) {
  document.getElementById(id)?.addEventListener("click", () => network.moveTo({ scale: network.getScale() * factor }));
}

document.getElementById("save").onclick = () => {
  const sheet = Object.assign(document.createElement("canvas"), { width: 2 * innerWidth, height: 2 * innerHeight });
  const pen = sheet.getContext("2d");
  pen.scale(2, 2);
  pen.fillStyle = "white";
  pen.fillRect(0, 0, innerWidth, innerHeight);
  pen.drawImage(canvas.querySelector("canvas"), 0, 0, innerWidth, innerHeight);
  for (const image of document.querySelectorAll(".space img")) {
    const box = image.getBoundingClientRect();
    const scale = Math.min(box.width / image.naturalWidth, box.height / image.naturalHeight);
    const [width, height] = [image.naturalWidth * scale, image.naturalHeight * scale];
    pen.drawImage(image, box.left + (box.width - width) / 2, box.top + (box.height - height) / 2, width, height);
  }
  Object.assign(pen, { fillStyle: "#1c2530", font: "13px system-ui, sans-serif" });
  for (const line of document.querySelectorAll(".caption, .note, .remark")) {
    const box = line.getBoundingClientRect();
    pen.fillText(line.textContent, box.left, box.bottom - 4, box.width);
  }
  Object.assign(document.createElement("a"), { href: sheet.toDataURL(), download: "graphs.png" }).click();
};

// The page's theme can change without a rerun, so its ink is read from the page itself.
function followTheme() {
  const { color, colorScheme } = getComputedStyle(frameElement ?? document.body);
  document.body.style.color = color;
  document.documentElement.style.colorScheme = colorScheme;
  document.body.classList.toggle("dark", Number(color.match(/\d+/)?.[0]) > 128);
}
// Its stylesheet brings the page's font, which the browser has already loaded.
for (const { href } of frameElement?.ownerDocument.querySelectorAll('link[href*="css/index"]') ?? []) {
  document.head.prepend(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
}
followTheme();
setInterval(followTheme, 500);
// A caption may take a second line once the font has come, which leaves its drawing less room.
const watcher = new ResizeObserver(draw);
for (const space of spaces) watcher.observe(space);
draw();
