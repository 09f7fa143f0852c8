// The server hears of typing only when a box is left. So each keystroke also goes to this tab's own
// storage, and what the server never heard of is sent when the report is next opened. A tab that closes
// leaves that to the next one.
export default function ({data, parentElement, setTriggerValue}) {
  const name = `report-${data.id}`, read = () => JSON.parse(sessionStorage.getItem(name)) ?? {};
  const write = drafts => sessionStorage.setItem(name, JSON.stringify(drafts));
  const left = JSON.parse(localStorage.getItem(name));
  localStorage.removeItem(name);
  const unheard = Object.entries({...left, ...read()}).filter(([place, {typed}]) => typed !== data.heard[place]);
  write(Object.fromEntries(unheard));
  if (unheard.length && (left || !parentElement.listening)) setTriggerValue("kept", read());

  // Streamlit cleans up only when the element goes, so each call ends the one before it.
  parentElement.listening?.abort();
  const listening = parentElement.listening = new AbortController();
  document.addEventListener("input", ({target}) => {
    const place = target.closest(`[class*="-${data.id}-"]`)?.className.match(/-box(-?\d+)/)?.[1];
    if (place === undefined) return;
    const drafts = {...read(), [place]: {seen: data.seen[place], typed: target.value}};
    if (target.value === data.seen[place]) delete drafts[place];
    write(drafts);
  }, {signal: listening.signal});
  window.knocklabLeaves ??= addEventListener("pagehide", () => {
    for (const [key, drafts] of Object.entries(sessionStorage))
      if (key.startsWith("report-") && drafts != "{}") localStorage.setItem(key, drafts);
  }) ?? true;
  return () => listening.abort();
}
