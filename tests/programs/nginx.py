"""nginx on loopback, set up by the very block that the manual gives."""

import re
import subprocess
from contextlib import contextmanager

from tests.driving import LAPTOP, ROOT, free_port, wait_for_port
from tests.programs.finding import program

AROUND = """
daemon off; master_process off; pid nginx.pid; error_log error.log warn;
events {}
http {
  access_log off;
  client_body_temp_path spool; proxy_temp_path spool;
  fastcgi_temp_path spool; scgi_temp_path spool; uwsgi_temp_path spool;
  %s
}
"""


def _manual():
    return (ROOT / "docs/classroom.md").read_text("utf-8")


def layouts():
    """The manual's table: each way to serve the app, with its `location`, its `proxy_pass` and the app's flag."""
    rows = re.findall(
        r"(?m)^\| ([^|]+) \| `location (\S+)` \| `proxy_pass (\S+);` \| (?:`(.+)`|None) \|$", _manual()
    )
    assert len(rows) == 3
    return {name: rest for name, *rest in rows}


@contextmanager
def proxy(folder, app, location, target):
    """Yields the address that students would open. Afterwards, nginx must have put nothing on its disk."""
    nginx, port = program("nginx", "/usr/sbin/nginx"), free_port()
    block = re.search(r"```nginx\n(.*?)```", _manual(), re.S)[1]
    for written, ours in {
        "listen 80;": f"listen 127.0.0.1:{port};",
        "location / ": f"location {location} ",
        "proxy_pass http://127.0.0.1:8501;": f"proxy_pass {target.replace('http://127.0.0.1:8501', app)};",
    }.items():
        assert block.count(written) == 1
        block = block.replace(written, ours)
    (folder / "nginx.conf").write_text(AROUND % block)
    process = subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "error.log"])
    try:
        wait_for_port(port, process)
        yield f"http://{LAPTOP}:{port}{location}"
    finally:
        process.kill()
        process.wait()
    assert "temporary file" not in (folder / "error.log").read_text()
