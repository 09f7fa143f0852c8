// The browser's half of notes_editor.py. The server hears of typing only when a field is left, and
// forgets it on a reload. So each keystroke also goes to this tab's own storage.
export default function ({data, parentElement, setTriggerValue}) {
  const editor = `.st-key-${data.editor}`;
  const field = name => document.querySelector(`.st-key-${data.keys[name]} :is(input, textarea)`);
  const kept = JSON.parse(sessionStorage.getItem(data.editor));

  if (kept && kept.draft === data.ended) sessionStorage.removeItem(data.editor);
  else if (kept && !parentElement.knocklabSeen) {
    sessionStorage.setItem(data.editor, JSON.stringify({...kept, draft: data.draft}));
    if (Object.keys(data.keys).some(name => kept.typed[name] !== data.typed[name]))
      setTriggerValue("kept", kept);
  }
  // This element lies just below what Save has to say.
  if (parentElement.knocklabSeen && parentElement.knocklabSeen.saves !== data.saves)
    setTimeout(() => parentElement.host.scrollIntoView({block: "nearest"}), 100);
  parentElement.knocklabSeen = data;

  const keep = event => {
    if (!event.target.closest(editor)) return;
    const typed = Object.fromEntries(Object.keys(data.keys).map(name => [name, field(name).value]));
    sessionStorage.setItem(data.editor, JSON.stringify({draft: data.draft, base: data.base, typed}));
  };
  const saveOnEnter = event => {
    const submits = event.target.matches("input") || event.ctrlKey || event.metaKey;
    if (event.key !== "Enter" || event.isComposing || !submits) return;
    if (event.target.matches(`${editor} :is(input, textarea)`))
      setTimeout(() => document.querySelector(`.st-key-${data.save} button`).click());
  };
  // Streamlit cleans up only when the element goes, so each call ends the one before it.
  parentElement.knocklabListening?.abort();
  const listening = parentElement.knocklabListening = new AbortController(), {signal} = listening;
  document.addEventListener("input", keep, {signal});
  document.addEventListener("keydown", saveOnEnter, {signal, capture: true});
  return () => listening.abort();
}
