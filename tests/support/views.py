"""Keeping a state up to date from views, by a reading of RFC 6902 that shares nothing with the client libraries."""

import msgspec


def patched(state, patch):
    """It fails on any operation that the RFC calls an error."""
    state = msgspec.json.decode(msgspec.json.encode(state))  # a copy
    for operation in patch:
        *keys, last = [key.replace("~1", "/").replace("~0", "~") for key in operation["path"].split("/")[1:]]
        parent = state
        for key in keys:
            parent = parent[int(key) if isinstance(parent, list) else key]
        last = int(last) if isinstance(parent, list) else last
        if operation["op"] != "add":
            del parent[last]
        if operation["op"] == "remove":
            assert "value" not in operation
        elif isinstance(parent, list):
            assert last <= len(parent)
            parent.insert(last, operation["value"])
        else:
            parent[last] = operation["value"]
    return state


class Viewer:
    """What a client holds. `patches` counts the views that came as one."""

    def __init__(self):
        self.view, self.state, self.patches = None, None, 0

    @property
    def since(self):
        return {"View-Since": self.view["tag"]} if self.view else {}

    def take(self, view):
        assert ("state" in view) != ("patch" in view)
        self.view, self.state = view, view.get("state") or patched(self.state, view["patch"])
        self.patches += "patch" in view
        return self.state

    async def follow(self, stream, until):
        """Read a stream up to the view for which `until(self)` holds, and give all that it sent."""
        messages = []
        while not (self.view and until(self)):
            messages.append(await stream.message())
            if "tag" in messages[-1]:
                self.take(messages[-1])
        return messages
