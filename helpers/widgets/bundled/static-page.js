// Runs a widget on a page with no kernel. mnist_book/command/widget_script.py adds the call to this script.

/** Start each widget of this name, from the address of its code and the state that Python gave it. */
globalThis.startWidgets = async (name, moduleUrl, state) => {
  const thisScript = document.currentScript.src; // which is forgotten after the first await
  const widget = (await import(moduleUrl)).default;

  /** What a widget would ask Python for is in a script beside this one, which leaves it in `widgetData`. */
  function fetchData(wanted) {
    return new Promise((resolve) => {
      const script = document.createElement("script");
      script.src = new URL(`${wanted}.js`, thisScript);
      script.onload = () => resolve(globalThis.widgetData[wanted]);
      script.onerror = () => resolve({ error: `The ${wanted} could not be loaded.` });
      document.head.append(script);
    });
  }

  /** Return a stand-in for anywidget's `model`, through which a widget talks to Python. */
  function modelWithoutPython() {
    let onReply;
    return {
      get: (key) => state[key],
      set() {},
      save_changes() {},
      on(_event, listener) {
        onReply = listener;
      },
      async send(wanted) {
        onReply(await fetchData(wanted));
      },
    };
  }

  for (const el of document.querySelectorAll(`[data-widget="${name}"]`)) {
    widget.render({ model: modelWithoutPython(), el });
  }
};
