// Tells Python what was clicked inside a board's frame.
export default function ({ data: name, setTriggerValue }) {
  const onMessage = ({ data, origin }) => {
    if (origin === location.origin && data?.board === name) setTriggerValue("click", data.value);
  };
  window.pxglBoards ??= {};
  window.pxglBoards[name]?.abort();
  const listening = (window.pxglBoards[name] = new AbortController());
  addEventListener("message", onMessage, { signal: listening.signal });
  return () => listening.abort();
}
