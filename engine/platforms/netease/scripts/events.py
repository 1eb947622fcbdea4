"""Which events each function listens to, and which functions run when the add-on loads."""

import re
from collections import defaultdict

from .syntax import Script, part, text_of, words_in

_LOADING = re.compile(
    r"UiInitFinish|StopLoading|LoadClientAddonScriptsAfter|LoadAddonsFinish|AddPlayer(?:Created|AOI|Event)"
    r"|AddServerPlayer|AddEntityClient|UpdatePlayerSkin|InitClient|ClientInit|__init__",
    re.IGNORECASE,
)
"""The events, and the marks of `modMain.py`, with which the game brings a player or a mob into being."""
_LISTENS = re.compile(r"(?<!Un)Listen\w*\([^\n]*?(?:\n[^\n]*?){0,2}?(\w+)['\"]?\s*,\s*self\s*,\s*self\.(\w+)")
_LISTENER_MARK = re.compile(r"listen|event|allowcall|init", re.IGNORECASE)
_SENDS = re.compile(r"\b(?:Notify|Broadcast|Call(?:Server|\w*Client|\b)|send)\w*\(([^)]{0,200})")
_CALLS = re.compile(r"\bself\.(\w+)\(")


class ScriptEvents:
    """This links functions to events by their names alone, as frameworks hide the link in many ways."""

    def __init__(self, scripts: list[Script]) -> None:
        self.of_function: defaultdict[str, set[str]] = defaultdict(set)
        starts: defaultdict[str, set[str]] = defaultdict(set)
        for script in scripts:
            text = script.content.decode()
            for event, function in _LISTENS.findall(text) if "Listen" in text else ():
                self.of_function[function].add(event)
            sends = any(it in text for it in ("Notify", "Broadcast", "Call", "send")) and _SENDS.search(text)
            for node in script.functions if sends or "@" in text else ():
                name, marks = text_of(part(node, "name")), script.decorators_of(node)
                if _LISTENER_MARK.search(marks):
                    named = re.findall(r"[(,]\s*[\w.]*?['\"]?(\w+)['\"]?\s*(?=[,)])", marks)
                    self.of_function[name].update(named or [marks if _LOADING.search(marks) else name])
                sent = " ".join(_SENDS.findall(body := text_of(node)))
                starts[name] |= {*words_in(sent.encode()), *_CALLS.findall(body)}
        for function, events in self.of_function.items():
            for event in events:
                starts[event].add(function)
        self._loading = {it for it in starts if _LOADING.search(it)}
        while found := {it for name in self._loading & starts.keys() for it in starts.pop(name)}:
            self._loading |= found

    def is_loading(self, function: str) -> bool:
        """Whether a loading event starts it, also by way of messages to the server and back."""
        return function in self._loading or bool(_LOADING.search(function))
