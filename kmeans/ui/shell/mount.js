// Streamlit's way in to the player and the charts. The server fills in ASSETS.

/* global ASSETS */
function library() {
  const at = (path) => new URL(path, window.kmeansHome);
  window.kmeansLab ??= (async () => {
    const plotly = new Promise((resolve, reject) => {
      const script = Object.assign(document.createElement("script"), {
        src: at(ASSETS.plotly),
        onerror: reject,
      });
      script.onload = () => resolve(window.Plotly);
      document.head.append(script);
    });
    const [Plotly, classes] = await Promise.all([plotly, import(at(ASSETS.script))]);
    return { Plotly, ...classes };
  })();
  return window.kmeansLab;
}

export default function mount({ parentElement: host, data, setTriggerValue }) {
  const text = new TextDecoder().decode(data);
  host.latest = text;
  library().then(({ Plotly, ...classes }) => {
    if (host.latest !== text || host.shown === text) return;
    host.shown = text;
    const [kind, content, interactive] = JSON.parse(text);
    if (!kind) return;
    host.view ??= new classes[kind](host, Plotly);
    const click = interactive ? (message) => setTriggerValue("message", message) : undefined;
    host.view.load(content, kind === "Chart" ? click : (edit) => window.kmeansKeeper.edit(edit));
  });
  return () => {
    // Streamlit also calls this for a call that a newer one has overtaken, on an element that is still in use.
    if (host.isConnected) return;
    host.view?.destroy();
    host.view = host.shown = host.latest = undefined;
  };
}
