// Tells Python about clicks that Streamlit does not report: those inside a board's frame, and
// those on a plotly chart that is in lasso mode.
export default function ({ data: name, setTriggerValue }) {
  const onMessage = ({ data, origin }) => {
    if (origin === location.origin && data?.board === name) setTriggerValue("click", data.value);
  };
  const onPoint = ({ points }) => setTriggerValue("click", String(points[0].customdata));
  const onHover = ({ target }) => {
    const plot = target.closest?.(`.st-key-${name} .js-plotly-plot`);
    plot?.removeListener?.("plotly_click", plot.onPoint ?? onPoint);
    plot?.on?.("plotly_click", (plot.onPoint = onPoint));
  };
  window.pxglListeners ??= {};
  window.pxglListeners[name]?.abort();
  const listening = (window.pxglListeners[name] = new AbortController());
  addEventListener("message", onMessage, { signal: listening.signal });
  addEventListener("pointerover", onHover, { signal: listening.signal });
  return () => listening.abort();
}
