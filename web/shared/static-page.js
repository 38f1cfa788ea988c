// Runs a widget on a page with no kernel. mnist_book/command/widget_script.py appends the call.

/** Render the module at `moduleUrl` into each placeholder for `widgetName`. `state` holds its traits. */
globalThis.startWidgets = async (widgetName, moduleUrl, state) => {
  const scriptUrl = document.currentScript.src; // currentScript is null after the first await
  const widget = (await import(moduleUrl)).default;

  /** Load the script `${dataName}.js` from this script's directory. It stores its data in `widgetData`. */
  function fetchData(dataName) {
    return new Promise((resolve) => {
      const script = document.createElement("script");
      script.src = new URL(`${dataName}.js`, scriptUrl);
      script.onload = () => resolve(globalThis.widgetData[dataName]);
      script.onerror = () => resolve({ error: `The ${dataName} could not be loaded.` });
      document.head.append(script);
    });
  }

  /** Return a stub of anywidget's `model`, the widget's interface to Python. */
  function createModelStub() {
    let onResponse;
    return {
      get: (key) => state[key],
      set() {},
      save_changes() {},
      on(_eventName, listener) {
        onResponse = listener;
      },
      async send(dataName) {
        onResponse(await fetchData(dataName));
      },
    };
  }

  for (const el of document.querySelectorAll(`[data-widget="${widgetName}"]`)) {
    widget.render({ model: createModelStub(), el });
  }
};
