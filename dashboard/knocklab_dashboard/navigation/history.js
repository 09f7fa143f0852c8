// The browser's half of history.py. Streamlit drops a script that holds a less-than sign.
(() => {
  if (window.knocklabOrders?.started) return;
  let shown = {}; // the session, the visit and its step that the present entry stands for
  let left; // a visit that Back or Forward has ended: what it still sends is late

  const whole = address => {
    // Under a base path Streamlit drops the front page's closing slash, which "./" needs.
    if (!window.knocklabPlaces.includes(location.pathname.split("/").pop()))
      history.replaceState({}, "", `${location.pathname}/${location.search}`);
    const url = new URL(address, location);
    for (const [key, value] of new URLSearchParams(location.search))
      if (key.startsWith("embed")) url.search += `&${key}=${encodeURIComponent(value)}`;
    return url;
  };
  const tellStreamlit = () => dispatchEvent(new PopStateEvent("popstate"));

  const orders = {
    write({session, visit, last, addresses}) {
      const reconnected = shown.session && shown.session !== session;
      if (reconnected) {
        // A new session was told the address of the last arrival, not the present one.
        shown = {session, visit};
        return tellStreamlit();
      }
      if (visit === left || whole(addresses[0]).pathname !== location.pathname) return;
      const at = visit === shown.visit ? shown.last : 0;
      addresses.forEach((address, index) => {
        const step = last + 1 - addresses.length + index, url = whole(address);
        if (step === at) history.replaceState({}, "", url);
        else if (step > at) history.pushState({}, "", url);
      });
      shown = {session, visit, last};
    },
    leave({address, replace}) {
      history[replace ? "replaceState" : "pushState"]({}, "", whole(address));
      tellStreamlit();
    },
  };

  addEventListener("popstate", () => left = shown.visit);
  document.addEventListener("click", event => {
    const link = event.target.closest("a.go");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    orders.leave({address: link.getAttribute("href")});
  });

  const waiting = window.knocklabOrders ?? [];
  window.knocklabOrders = {started: true, push: ([name, order]) => orders[name](order)};
  waiting.forEach(window.knocklabOrders.push);
})();
