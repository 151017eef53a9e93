// Links the panels of the embeddings chart. Streamlit rebuilds a chart whenever its figure
// changes, which is slow and loses the zoom, so the selection is painted onto it from here.
export default function ({ data: { lit, spots, sharp }, setTriggerValue }) {
  function attach(plot) {
    plot.removeAllListeners("plotly_click");
    plot.removeAllListeners("plotly_selected");
    plot.on("plotly_click", ({ points }) => setTriggerValue("click", points[0].customdata));
    plot.on("plotly_selected", (event) => {
      // Plotly also reports each repaint of a selection, but without the shape that was drawn.
      if (!event?.points?.length || !(event.lassoPoints || event.range) || plot.painting) return;
      // The outline is sent, not the points, since a small panel shows only a sample of them.
      const shape = event.lassoPoints ?? event.range;
      const [x, y] = ["x", "y"].map((axis) => shape[Object.keys(shape).find((key) => key[0] === axis)]);
      const box = !event.lassoPoints;
      setTriggerValue("lasso", {
        small: "x2" in shape,
        x: box ? [x[0], x[1], x[1], x[0]] : x,
        y: box ? [y[0], y[0], y[1], y[1]] : y,
      });
    });
  }

  // Marks the open graph in one panel.
  function ring([xanchor, yanchor], panel, color) {
    const [axis, r] = panel ? ["2", 6] : ["", 9];
    return {
      type: "circle", xref: `x${axis}`, yref: `y${axis}`, xsizemode: "pixel", ysizemode: "pixel",
      xanchor, yanchor, x0: -r, x1: r, y0: -r, y1: r, line: { color, width: 2 },
    };
  }

  async function paint(plot) {
    const selectedpoints = plot.data.map((_, trace) => lit?.[trace] ?? null);
    const shown = plot.data.map((trace) => trace.selectedpoints ?? null);
    const frames = plot.layout.shapes.filter((shape) => shape.type === "rect");
    const shapes = [...frames, ...spots.map((spot, panel) => ring(spot, panel, getComputedStyle(plot).color))];
    plot.painting = true;
    if (JSON.stringify(shown) !== JSON.stringify(selectedpoints)) {
      await window.Plotly.update(plot, { selectedpoints }, { selections: [], shapes });
    } else if (JSON.stringify(plot.layout.shapes) !== JSON.stringify(shapes)) {
      await window.Plotly.relayout(plot, { shapes });
    }
    plot.painting = false;
  }

  // The chart may come later than this script, and may be replaced while it runs.
  let linked = null;
  function link() {
    const plot = document.querySelector(".st-key-plots .js-plotly-plot");
    if (plot === linked || !plot?.querySelector(".nsewdrag")) return;
    attach((linked = plot));
    if (!sharp && devicePixelRatio > 1 && plot.querySelector("canvas")) setTriggerValue("sharp", true);
    paint(plot).then(() => (plot.dataset.linked = true));
  }
  clearInterval(window.pxglLinking);
  const timer = (window.pxglLinking = setInterval(link, 50));
  link();
  return () => clearInterval(timer);
}
