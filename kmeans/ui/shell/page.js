// What the app adds to Streamlit's own navigation.

const HOME = window.kmeansHome.pathname; // the Watch page's

// Where no player takes a clicker's keys, they scroll the page. A browser scrolls only what has the focus.
addEventListener("keydown", ({ key, target }) => {
  const main = "[data-testid=stMain]";
  if (key?.startsWith("Page") && !target.closest(`${main}, textarea, [aria-expanded=true], [role=slider]`))
    document.querySelector(main).focus({ preventScroll: true });
});

// Streamlit gives a link to the first page no path, so in a new tab it would open the current page.
for (const type of ["pointerover", "focusin"]) {
  addEventListener(type, ({ target }) => {
    const link = target.closest?.("[data-testid=stPageLink] a");
    const href = link?.getAttribute("href") ?? "";
    if (link && /^(\?|$)/.test(href)) link.href = HOME + href;
  });
}

/** Opens the Watch page in one step of history. `st.switch_page` takes two, and Back would land between. */
export class ToWatch {
  load(query) {
    history.pushState({}, "", `${HOME}?${new URLSearchParams(query)}`);
    dispatchEvent(new PopStateEvent("popstate"));
  }

  destroy() {}
}
