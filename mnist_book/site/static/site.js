// Additions to the theme's behaviour, on every page.
(() => {
  const rootElement = document.documentElement;

  // Print in the light theme: the dark theme's text has too little contrast on white paper.
  let savedTheme;
  function setPrintMode(isPrinting) {
    if (isPrinting) savedTheme ??= rootElement.dataset.theme;
    if (savedTheme) rootElement.dataset.theme = isPrinting ? "light" : savedTheme;
    if (!isPrinting) savedTheme = undefined;
  }
  addEventListener("beforeprint", () => setPrintMode(true));
  addEventListener("afterprint", () => setPrintMode(false));
  matchMedia("print").addEventListener("change", ({ matches }) => setPrintMode(matches));

  // The theme blurs these buttons on a click, so neither they nor a dialog that they open keep the focus.
  const BLURRED_BUTTON_SELECTOR = ".sidebar-toggle, .search-button, .theme-switch-button";
  let blurredButton = null;
  function restoreFocus() {
    if (document.querySelector("dialog[open]")) return; // this runs again when the dialog closes
    const { activeElement, body } = document;
    if (activeElement === body || activeElement.closest("dialog")) {
      blurredButton?.focus({ preventScroll: true });
    }
    blurredButton = null;
  }
  document.addEventListener("click", ({ target }) => {
    const button = target.closest(BLURRED_BUTTON_SELECTOR);
    if (!button) return;
    blurredButton = button;
    setTimeout(restoreFocus); // after the theme's listeners
  }, { capture: true });
  document.addEventListener("close", restoreFocus, { capture: true });

  // On a phone, a same-page link would leave the drawer open over its target.
  for (const drawer of document.querySelectorAll("dialog[id$=sidebar-modal]")) {
    drawer.addEventListener("click", ({ target }) => {
      if (!target.closest("a[href]")) return;
      blurredButton = null; // keyboard navigation continues from the link's target
      drawer.close();
    });
  }

  function scrollToCurrentLink(sidebar) {
    const link = sidebar?.querySelector("a.current");
    if (!link) return;
    const [linkRect, sidebarRect] = [link.getBoundingClientRect(), sidebar.getBoundingClientRect()];
    sidebar.scrollTop += linkRect.top - sidebarRect.top - Math.min(sidebarRect.height, innerHeight) / 2;
  }
  addEventListener("load", () => scrollToCurrentLink(document.querySelector("#pst-primary-sidebar")));
  document.querySelector(".primary-toggle")?.addEventListener("click", () => {
    requestAnimationFrame(() => scrollToCurrentLink(document.querySelector("#pst-primary-sidebar-modal")));
  });

  // Web servers reject very long URLs. Keep the end of the query, where a traceback states its error.
  const MAX_QUERY_CHARACTERS = 2000;
  for (const form of document.querySelectorAll("form.bd-search")) {
    form.addEventListener("formdata", ({ formData }) => {
      formData.set("q", formData.get("q").slice(-MAX_QUERY_CHARACTERS));
    });
  }

  // A search hit may be in a collapsed <details>. Formulas and widgets shift the layout as they render.
  const targetElement = location.hash && document.getElementById(location.hash.slice(1));
  if (targetElement) {
    targetElement.closest("details")?.setAttribute("open", "");
    const layoutObserver = new ResizeObserver(() => targetElement.scrollIntoView({ behavior: "instant" }));
    layoutObserver.observe(document.querySelector("article"));
    for (const eventType of ["wheel", "pointerdown", "keydown", "hashchange"]) {
      addEventListener(eventType, () => layoutObserver.disconnect());
    }
    setTimeout(() => layoutObserver.disconnect(), 4000);
  }

  globalThis.saveFile = (filename, text) => {
    const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    Object.assign(document.createElement("a"), { href, download: filename }).click();
  };
  const downloadButton = document.querySelector(".btn-download-source-button");
  downloadButton?.addEventListener("click", (event) => {
    event.preventDefault();
    document.head.append(
      Object.assign(document.createElement("script"), { src: `${downloadButton.href}.js` }),
    );
  });
})();
