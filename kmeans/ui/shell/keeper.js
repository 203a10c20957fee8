// Keeps one tab's work in IndexedDB, and hands it back to a server that has lost it. See keeper.py.
// It also carries the player's edits, which it repeats until the server has heard them.

const DAY = 24 * 60 * 60 * 1000;
const TAB = "kmeans-lab tab";
const CANNOT_KEEP = "This browser cannot keep your work, so a reload would lose it. Use “Save project”.";
const CANNOT_RETURN = "Your work is safe in this browser, but has not reached the server yet. Trying again…";

function outcome(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });
}

function pause(milliseconds) {
  return new Promise((resume) => setTimeout(resume, milliseconds));
}

/** One record for each tab. The file lies apart, so that it is not written again on each change. */
class Store {
  async open() {
    const opening = indexedDB.open("kmeans-lab");
    opening.onupgradeneeded = () =>
      ["work", "files"].forEach((name) => opening.result.createObjectStore(name));
    this.database = await outcome(opening);
    const earlier = sessionStorage.getItem(TAB);
    this.tab =
      earlier && !(await this.isTaken(earlier)) ? earlier : crypto.getRandomValues(new Uint32Array(4)).join();
    sessionStorage.setItem(TAB, this.tab);
    this.channel = new BroadcastChannel(this.tab);
    this.channel.onmessage = ({ data }) => data === "taken?" && this.channel.postMessage("yes");
    addEventListener("pagehide", ({ persisted }) => persisted || this.channel.close());
    await this.purge();
    setInterval(() => this.purge(), DAY / 24);
    if (!earlier) return null;
    const [work, files] = this.stores("readonly");
    const [record, blob] = await Promise.all([outcome(work.get(earlier)), outcome(files.get(earlier))]);
    this.written = this.tab === earlier ? record?.file : undefined;
    return record ? { ...record, blob } : null;
  }

  /** A duplicated tab starts with the first one's name. It takes a copy, so that neither overwrites the other. */
  async isTaken(tab) {
    const channel = new BroadcastChannel(tab);
    const answer = new Promise((resolve) => (channel.onmessage = () => resolve(true)));
    channel.postMessage("taken?");
    return Promise.race([answer, pause(200)]).finally(() => channel.close());
  }

  stores(mode) {
    const transaction = this.database.transaction(["work", "files"], mode);
    return [transaction.objectStore("work"), transaction.objectStore("files"), transaction];
  }

  purge() {
    const [work, files, transaction] = this.stores("readwrite");
    work.openCursor().onsuccess = ({ target: { result: cursor } }) => {
      if (cursor?.value.used < Date.now() - DAY) for (const store of [work, files]) store.delete(cursor.key);
      cursor?.continue();
    };
    return outcome(transaction);
  }

  async write({ state, file, blob, edits }) {
    const [work, files, transaction] = this.stores("readwrite");
    if (state || edits.length) work.put({ state, file, edits, used: Date.now() }, this.tab);
    else work.delete(this.tab);
    if (!file) files.delete(this.tab);
    else
      files.count(this.tab).onsuccess = ({ target }) =>
        (target.result && this.written === file) || files.put(blob, this.tab);
    await outcome(transaction);
    this.written = file;
  }
}

class Keeper {
  constructor() {
    Object.assign(this, { store: new Store(), record: { edits: [] }, nonce: 0, lastEdit: 0, busy: 0 });
    this.notice = Object.assign(document.createElement("div"), { className: "km-notice", hidden: true });
    this.queue = this.store.open().then(
      (record) => record && (this.record = { ...record, edits: [...record.edits, ...this.record.edits] }),
      () => {}, // the first write says so
    );
    // After a lost connection Streamlit asks for no new run, and the page would go on showing a session that is gone.
    const app = document.querySelector("[data-test-connection-state]");
    this.isConnected = () => app.dataset.testConnectionState === "CONNECTED";
    new MutationObserver(() => this.isConnected() && this.post()).observe(app, {
      attributeFilter: ["data-test-connection-state"],
    });
    addEventListener("beforeunload", (event) => {
      if (this.unkept || (this.news.file && this.news.file !== this.store.written)) event.preventDefault();
    });
    app.append(this.notice);
  }

  hear(news, tell) {
    Object.assign(this, { news, tell });
    this.later(() => this.news === news && this.follow(news));
  }

  /** One thing at a time, in order. */
  later(task) {
    document.documentElement.dataset.keeping = ++this.busy;
    this.queue = this.queue.then(task).catch(() => this.retry());
    this.queue.then(() => (document.documentElement.dataset.keeping = --this.busy));
  }

  retry() {
    const { news } = this;
    if (this.isConnected() && this.failed === news)
      this.say(this.token === news.token ? CANNOT_KEEP : CANNOT_RETURN);
    this.failed = news;
    setTimeout(() => this.news === news && this.hear(news, this.tell), 2000);
  }

  async follow(news) {
    if (this.token !== news.token) await this.greet(news);
    if (news.awaited && !news.opened) this.post();
    if (this.owed && !news.opened) return; // the server's desk does not hold ours yet
    const { file, blob } = this.record;
    const bytes = news.file === file ? blob : news.file && (await (await this.call(news, news.file)).blob());
    const edits = this.record.edits.filter(({ id }) => id > news.heard);
    this.record = { state: news.state, file: news.file, blob: bytes, edits };
    await this.save();
  }

  /** A new session gets whatever this tab has kept. */
  async greet(news) {
    const { state, blob, edits } = this.record;
    this.owed = Boolean(state) && !news.opened;
    if (this.owed && blob) await this.call(news, "file", { method: "PUT", body: blob });
    if (this.owed) await this.call(news, "state", { method: "PUT", body: state });
    this.token = news.token;
    if (this.owed || edits.length || this.record.edits.length || this.nonce) this.post();
  }

  async call({ token }, part, options) {
    const response = await fetch(new URL(`kmeans-work/${token}/${part}`, window.kmeansHome), options);
    if (!response.ok) throw new Error(response.statusText);
    return response;
  }

  async save() {
    try {
      await this.store.write(this.record);
      this.unkept = false;
    } catch {
      this.unkept = Boolean(this.record.state);
    }
    this.say(this.unkept ? CANNOT_KEEP : "");
  }

  say(text) {
    if (text !== this.notice.textContent)
      Object.assign(this.notice, { textContent: text, hidden: !text, role: text ? "alert" : null });
  }

  post() {
    this.nonce += 1;
    if (this.isConnected())
      this.tell("post", { token: this.token, edits: this.record.edits, nonce: this.nonce });
  }

  /** Returns the edit's number. A stroke holds all the points, so it replaces the strokes before it. */
  edit(edit) {
    const id = (this.lastEdit = Math.max(Date.now(), this.lastEdit + 1, this.news.heard + 1));
    const earlier = this.record.edits.filter(({ points }) => !(points && edit.points));
    this.record.edits = [...earlier, structuredClone({ ...edit, id })];
    this.post();
    this.later(() => this.save());
    return id;
  }

  /** Resolves once the server has heard all that was done so far, and has this tab's work. */
  async caughtUp() {
    this.post();
    const { nonce } = this;
    while (!(this.news.echo >= nonce)) await pause(20);
  }
}

export default function mount({ data, setStateValue }) {
  window.kmeansKeeper ??= new Keeper();
  window.kmeansKeeper.hear(data, setStateValue);
}
