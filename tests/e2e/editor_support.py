"""An editor's side of the Language Server Protocol."""
import json
import os
import select
import subprocess
import tempfile
from pathlib import Path

CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def frame(body):
    body = body if isinstance(body, bytes) else json.dumps({"jsonrpc": "2.0", **body}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def width(text, encoding="utf-16"):
    codec, unit = CODECS[encoding]
    return len(text.encode(codec)) // unit


def span(line, character, end_line=None, end_character=None):
    return {"start": {"line": line, "character": character},
            "end": {"line": line if end_line is None else end_line,
                    "character": character if end_character is None else end_character}}


def about(path, **more):
    return {"textDocument": {"uri": Path(path).as_uri(), **more}}


class Editor:
    """Runs a server. Messages that were passed over while waiting for another are in `others`."""

    def __init__(self, command, cwd):
        self.errors = tempfile.TemporaryFile()
        self.process = subprocess.Popen([str(word) for word in command], cwd=cwd, bufsize=0,
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        stderr=self.errors)
        self.input, self.others, self.count, self.version = b"", [], 0, 0

    def send_bytes(self, data):
        while data:
            data = data[self.process.stdin.write(data):]

    def receive(self):
        while True:
            header, blank, rest = self.input.partition(b"\r\n\r\n")
            if blank and len(rest) >= (size := int(header.removeprefix(b"Content-Length: "))):
                self.input = rest[size:]
                return json.loads(rest[:size].decode())
            assert select.select([self.process.stdout], [], [], 120)[0], "the server is silent"
            more = os.read(self.process.stdout.fileno(), 1 << 20)
            assert more, f"the server has ended: {self.complaints()}"
            self.input += more

    def wait_for(self, wanted):
        while not wanted(message := self.receive()):
            self.others.append(message)
        return message

    def notify(self, method, params=None):
        self.send_bytes(frame({"method": method, "params": params}))

    def respond_to(self, method, params=None):
        self.count += 1
        self.send_bytes(frame({"id": self.count, "method": method, "params": params}))
        return self.wait_for(lambda got: "method" not in got and got["id"] == self.count)

    def request(self, method, params=None):
        response = self.respond_to(method, params)
        assert "result" in response, response
        return response["result"]

    def initialize(self, root, **capabilities):
        result = self.request("initialize", {"rootUri": root and Path(root).as_uri(),
                                             "capabilities": capabilities})
        self.notify("initialized", {})
        return result["capabilities"]

    def diagnostics(self, path):
        """The next that are published for the file."""
        return self.wait_for(
            lambda got: got.get("method") == "textDocument/publishDiagnostics"
            and got["params"]["uri"] == Path(path).as_uri())["params"]["diagnostics"]

    def open(self, path, text=None):
        text = Path(path).read_bytes().decode("utf-8-sig") if text is None else text
        self.notify("textDocument/didOpen", about(path, text=text, version=self.version))
        return self.diagnostics(path)

    def change(self, path, *changes):
        """Each is the whole text, or a range and its replacement."""
        self.version += 1
        self.notify("textDocument/didChange", {
            **about(path, version=self.version),
            "contentChanges": [{"text": change} if isinstance(change, str)
                               else {"range": change[0], "text": change[1]} for change in changes]})
        return self.diagnostics(path)

    def close(self, path):
        self.notify("textDocument/didClose", about(path))
        return self.diagnostics(path)

    def hover(self, path, line):
        result = self.request("textDocument/hover",
                              {**about(path), "position": {"line": line, "character": 0}})
        return result and result["contents"]["value"]

    def hints(self, path, first=0, end=10 ** 6):
        result = self.request("textDocument/inlayHint",
                              {**about(path), "range": span(first, 0, end, 0)})
        return [(hint["position"]["line"], hint["position"]["character"], hint["label"])
                for hint in result]

    def actions(self, path, line, **context):
        return self.request("textDocument/codeAction", {
            **about(path), "range": span(line, 0), "context": {"diagnostics": [], **context}})

    def notices(self, method="window/showMessage"):
        """The texts of all so far."""
        self.respond_to("$/anything")
        return [got["params"]["message"] for got in self.others if got.get("method") == method]

    def complaints(self):
        self.errors.seek(0)
        return self.errors.read().decode(errors="replace")

    def quit(self, status=0):
        """A sanitizer's report shows in the status."""
        if self.errors.closed:
            return
        with self.process, self.errors:
            if not status:
                self.request("shutdown")
            self.notify("exit")
            assert self.process.wait(120) == status, self.complaints()
