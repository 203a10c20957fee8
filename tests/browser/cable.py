"""A relay on loopback between the browser and a test's server, which can be cut like a cable."""

import socket
from contextlib import suppress
from threading import Thread
from urllib.parse import urlsplit


class Cable:
    def __init__(self, url):
        self.target, self.ends, self.is_cut = urlsplit(url).port, [], False
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        Thread(target=self._accept, daemon=True).start()

    def cut(self):
        self.is_cut = True
        while self.ends:
            _close(self.ends.pop())

    def mend(self):
        self.is_cut = False

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.cut()
        _close(self.listener)

    def _accept(self):
        with suppress(OSError):
            while True:
                near = self.listener.accept()[0]
                if self.is_cut:
                    _close(near)
                    continue
                far = socket.create_connection(("127.0.0.1", self.target))
                self.ends += [near, far]
                for way in ((near, far), (far, near)):
                    Thread(target=_carry, args=way, daemon=True).start()


def _carry(source, sink):
    with suppress(OSError):
        while data := source.recv(2**16):
            sink.sendall(data)
    _close(sink)


def _close(end):
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
    end.close()
