"""Stock Firefox, driven over the W3C's WebDriver BiDi. Playwright needs commands that the ESR lacks."""

import json
import os
import subprocess
import time
from base64 import b64decode
from contextlib import contextmanager
from copy import copy
from itertools import count

from websockets.sync.client import connect

from tests.driving import AT_REST, free_port, wait_for_port
from tests.programs.finding import program

RIGHT = "\ue014"
ALONE = {
    "network.dns.disabled": True,  # whatever the rest misses can find no host
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.region.network.url": "",
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "toolkit.telemetry.enabled": False,
    "toolkit.telemetry.server": "",
}


@contextmanager
def start(folder):
    """Yields a tab in the dark theme, the harder one to print from. Its profile and downloads go in the folder."""
    command, port = program("firefox-esr", "firefox"), free_port()
    chosen = {
        "layout.css.prefers-color-scheme.content-override": 0,
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
    }
    (folder / "profile").mkdir()
    (folder / "profile/user.js").write_text(
        "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in (ALONE | chosen).items())
    )
    process = subprocess.Popen(
        [
            command,
            "--headless",
            "--no-remote",
            "--profile",
            folder / "profile",
            f"--remote-debugging-port={port}",
        ],
        # Without the second, a release ignores "services.settings.server".
        env=os.environ
        | {"HOME": str(folder), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1", "MOZ_CRASHREPORTER_DISABLE": "1"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        wait_for_port(port, process)
        with connect(
            f"ws://127.0.0.1:{port}/session", max_size=None, proxy=None, ping_interval=None, open_timeout=90
        ) as socket:
            yield Tab(socket, folder)
    finally:
        process.terminate()
        process.wait()


def until(found, what):
    deadline = time.monotonic() + 90
    while not (value := found()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}"
        time.sleep(0.05)
    return value


class Tab:
    def __init__(self, socket, downloads):
        self.socket, self.downloads, self.numbers, self.faults = socket, downloads, count(), []
        self._send("session.new", capabilities={})
        self._send("session.subscribe", events=["log.entryAdded"])
        self.context = self._send("browsingContext.create", type="tab")["context"]

    def resize(self, width, height):
        self._do("browsingContext.setViewport", viewport={"width": width, "height": height})

    def frame(self):
        """The page's first frame, to be driven as a tab is."""
        inner, [tree] = copy(self), self._send("browsingContext.getTree", root=self.context)["contexts"]
        inner.context = tree["children"][0]["context"]
        return inner

    def open(self, url):
        self._do("browsingContext.navigate", url=url, wait="complete")

    def reload(self):
        self._do("browsingContext.reload", wait="complete")

    def evaluate(self, expression):
        return json.loads(self._run(f"JSON.stringify(({expression}) ?? null)")["value"])

    def wait_for(self, expression):
        return until(lambda: self.evaluate(expression), expression)

    def settle(self):
        for _ in range(2):
            time.sleep(0.15)
            self.wait_for(f"Boolean(({AT_REST})())")

    def find(self, selector, text=""):
        """Waits for an element that holds the text."""
        search = f"[...document.querySelectorAll({selector!r})].find((e) => e.textContent.includes({text!r}))"
        return {"sharedId": until(lambda: self._run(search).get("sharedId"), search)}

    def count(self, selector):
        return self.evaluate(f"document.querySelectorAll({selector!r}).length")

    def press(self, key):
        self._act("key", [{"type": kind, "value": key} for kind in ("keyDown", "keyUp")])

    def click(self, selector, text="", drag=None):
        origin = {"type": "element", "element": self.find(selector, text)}
        moves = [{"type": "pointerMove", "origin": "pointer", **drag}] if drag else []
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._act("pointer", [{"type": "pointerMove", "origin": origin, "x": 0, "y": 0}, down, *moves, up])

    def upload(self, path):
        self._do("input.setFiles", element=self.find("input[type=file]"), files=[str(path)])

    def download(self, label, name):
        self.click("button", label)
        path = self.downloads / name
        until(lambda: path.exists() and path.stat().st_size and not any(self.downloads.glob("*.part")), name)
        return path

    def screenshot(self):
        return b64decode(self._do("browsingContext.captureScreenshot")["data"])

    def pdf(self, width, height):
        """On paper of that size in centimetres, with the margins of Firefox's own dialog."""
        margin = dict.fromkeys(["top", "right", "bottom", "left"], 1.27)
        printed = self._do("browsingContext.print", page={"width": width, "height": height}, margin=margin)
        return b64decode(printed["data"])

    def _act(self, device, actions):
        self._do("input.performActions", actions=[{"type": device, "id": device, "actions": actions}])

    def _run(self, expression):
        target = {"context": self.context}
        outcome = self._send("script.evaluate", expression=expression, target=target, awaitPromise=True)
        assert outcome["type"] == "success", outcome["exceptionDetails"]["text"]
        return outcome["result"]

    def _do(self, method, **params):
        return self._send(method, context=self.context, **params)

    def _send(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(timeout=120))).get("id") != number:
            if reply.get("params", {}).get("type") == "javascript":  # an uncaught error, not a console line
                self.faults.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]
