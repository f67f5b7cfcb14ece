"""An editor, as far as the protocol goes."""
import json
import pathlib
import queue
import subprocess
import threading


def units(text):
    return len(text.encode("utf-16-le")) // 2


class Editor:
    def __init__(self, *arguments, capabilities=None):
        self.server = subprocess.Popen(["umlaut", "lsp", "--log=error", *arguments], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.inbox, self.count, self.texts, self.versions = queue.Queue(), 0, {}, {}
        self.published, self.edits = [], []
        threading.Thread(target=self.listen, daemon=True).start()
        literal = {"textDocument": {"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}}}}
        self.features = self.ask("initialize", {"rootUri": self.uri("."), "capabilities": literal | (capabilities or {})})
        self.send(method="initialized", params={})

    def listen(self):
        while header := self.server.stdout.readline():
            self.server.stdout.readline()
            self.inbox.put(json.loads(self.server.stdout.read(int(header.split()[1]))))
        self.inbox.put(None)

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def receive(self):
        try:
            message = self.inbox.get(timeout=30)
        except queue.Empty:
            raise SystemExit(f"no answer; the last diagnostics were {self.published[-1:]}") from None
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published.append(message["params"])
        elif message.get("method") == "workspace/applyEdit":
            self.edits.append(message["params"]["edit"])
            self.send(id=message["id"], result={"applied": True})
        return message

    def ask(self, method, params):
        self.count += 1
        self.send(id=self.count, method=method, params=params)
        while "method" in (message := self.receive()) or message["id"] != self.count:
            pass
        assert "error" not in message, message
        return message["result"]

    @staticmethod
    def uri(name):
        return pathlib.Path(name).resolve().as_uri()

    def place(self, name, text):
        """The position of the `|` in a piece of a file."""
        before = self.texts[name][: self.texts[name].index(text.replace("|", "")) + text.index("|")].split("\n")
        return {"line": len(before) - 1, "character": units(before[-1])}

    def offset(self, name, position):
        lines = self.texts[name].split("\n")
        start = lines[position["line"]].encode("utf-16-le")[: 2 * position["character"]].decode("utf-16-le")
        return sum(len(line) + 1 for line in lines[: position["line"]]) + len(start)

    def quote(self, name, span):
        return self.texts[name][self.offset(name, span["start"]) : self.offset(name, span["end"])]

    def edited(self, name, edits):
        text = self.texts[name]
        for edit in sorted(edits, key=lambda edit: -self.offset(name, edit["range"]["start"])):
            text = text[: self.offset(name, edit["range"]["start"])] + edit["newText"] + text[self.offset(name, edit["range"]["end"]) :]
        return text

    def at(self, method, name, text, **more):
        return self.ask(f"textDocument/{method}", {"textDocument": {"uri": self.uri(name)}, "position": self.place(name, text), **more})

    def completions(self, name, text):
        found = self.at("completion", name, text)
        return {item["label"].strip() for item in found["items"]}

    def open(self, name):
        self.texts[name], self.versions[name] = pathlib.Path(name).read_bytes().decode(), 1
        item = {"uri": self.uri(name), "languageId": "cpp", "version": 1, "text": self.texts[name]}
        self.send(method="textDocument/didOpen", params={"textDocument": item})

    def replace(self, name, old, new):
        span = {"start": self.place(name, "|" + old), "end": self.place(name, old + "|")}
        self.texts[name], self.versions[name] = self.texts[name].replace(old, new, 1), self.versions[name] + 1
        document = {"uri": self.uri(name), "version": self.versions[name]}
        self.send(method="textDocument/didChange", params={"textDocument": document, "contentChanges": [{"range": span, "text": new}]})

    def expect(self, name, *wanted):
        """Waits until the diagnostics are just these, each a pair of the text that it marks and a part of its message."""
        def fits(published):
            found = sorted((self.quote(name, one["range"]), one["message"]) for one in published["diagnostics"])
            return len(found) == len(wanted) and all(a[0] == b[0] and b[1] in a[1] for a, b in zip(found, sorted(wanted)))

        while True:
            own = [one for one in self.published if one["uri"] == self.uri(name) and one["version"] == self.versions[name]]
            if own and fits(own[-1]):
                return own[-1]["diagnostics"]
            self.receive()

    def ever_shown(self):
        return {json.dumps(one) for published in self.published for one in published["diagnostics"]}

    def close(self):
        self.ask("shutdown", None)
        self.send(method="exit")
        assert self.server.wait(timeout=60) == 0
