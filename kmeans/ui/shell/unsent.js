// What the user has typed but Streamlit has not yet sent must reach a download, and outlast a reload.

async function until(holds) {
  do await new Promise((resume) => setTimeout(resume, 30));
  while (!holds());
}

async function serverCaughtUp() {
  await until(() => window.kmeansKeeper);
  await window.kmeansKeeper.caughtUp();
  const atRest = "[data-test-script-state=notRunning][data-test-connection-state=CONNECTED]";
  await until(() => document.querySelector(atRest) && !document.querySelector("[data-testid=stSkeleton]"));
}

// Streamlit sends a field's text when the user leaves it. What a reload interrupts is typed in again.
const DRAFT = "kmeans-lab draft";
let typedIn;

function namesakes(label) {
  const fields = ":is([data-testid=stTextInput], [data-testid=stTextArea]) :is(input, textarea)";
  return [...document.querySelectorAll(fields)].filter(({ ariaLabel }) => ariaLabel === label);
}

addEventListener("input", ({ target }) => (typedIn = target), true);
addEventListener("pagehide", () => {
  const place = typedIn === document.activeElement ? namesakes(typedIn.ariaLabel).indexOf(typedIn) : -1;
  if (place >= 0)
    sessionStorage.setItem(DRAFT, JSON.stringify([location.href, typedIn.ariaLabel, place, typedIn.value]));
});

async function retype() {
  const [address, label, place, text] = JSON.parse(sessionStorage.getItem(DRAFT)) ?? [];
  if (!address) return;
  sessionStorage.removeItem(DRAFT);
  await serverCaughtUp();
  const field = address === location.href && !typedIn && namesakes(label)[place];
  if (!field || field.value === text) return;
  field.focus();
  field.select();
  document.execCommand("insertText", false, text); // as the keyboard does, so that Streamlit hears it
}

retype().catch(() => {}); // the keeper says so if this browser has no storage

// A click on a download may be what ends the typing in a field, or come just after a restart. The file is
// made from the last run, so the click waits until the server has caught up.
async function downloadWhenReady(holder) {
  const key = [...holder.classList].find((name) => name.startsWith("st-key-"));
  holder.ariaBusy = "true";
  await serverCaughtUp();
  holder.ariaBusy = null;
  document.querySelector(`.${key} button`)?.click();
}

addEventListener(
  "click",
  (event) => {
    const holder = event.target
      .closest?.("[data-testid=stDownloadButton] button")
      ?.closest("[class*=st-key-]");
    if (!holder || !event.isTrusted) return;
    event.stopPropagation();
    if (!holder.ariaBusy) downloadWhenReady(holder);
  },
  true,
);
