"""How an upload passes between a session and its own browser: by a secret address, and never through a disk."""

from dataclasses import dataclass, field
from secrets import token_urlsafe
from weakref import WeakValueDictionary

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

PATH = "kmeans-work/{token}/{part}"
LIMITS = {"state": 20 * 2**20, "file": 250 * 2**20}  # on what a browser sends back

_boxes: WeakValueDictionary[str, "Mailbox"] = WeakValueDictionary()  # each goes when its session does


@dataclass(eq=False)
class Mailbox:
    token: str = field(default_factory=token_urlsafe)
    received: dict[str, bytes] | None = field(default_factory=dict)  # None once it has been opened
    offered: dict[str, bytes] = field(default_factory=dict)  # the upload, under its version

    def __post_init__(self) -> None:
        _boxes[self.token] = self


async def exchange(request: Request) -> Response:
    box, part = _boxes.get(request.path_params["token"]), request.path_params["part"]
    if box and request.method == "GET" and (content := box.offered.get(part)):
        headers = {"Cache-Control": "no-store", "Content-Encoding": "identity"}  # not worth compressing
        return Response(content, media_type="application/octet-stream", headers=headers)
    if not (box and request.method == "PUT" and part in LIMITS and (received := box.received) is not None):
        return Response(status_code=404)
    chunks, size = [], 0
    try:
        async for chunk in request.stream():
            chunks.append(chunk)
            if (size := size + len(chunk)) > LIMITS[part]:
                return Response(status_code=413)
    except ClientDisconnect:
        return Response(status_code=400)
    received[part] = b"".join(chunks)
    return Response(status_code=204)
