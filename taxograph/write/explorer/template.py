"""The page's files, and its HTML with the slots filled."""

import json
import re
from html import escape
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

PAGE_FILES = files("taxograph.write.explorer") / "page"


def filled_page(template: Traversable, *, title: str, **markup: str) -> str:
    """In one pass, so that text in one slot is never taken for another slot."""
    slots = {"title": escape(title), "icons": (PAGE_FILES / "icons.html").read_text("utf-8"), **markup}
    return re.sub(r"\{\{(\w+)\}\}", lambda slot: slots[slot[1]], template.read_text("utf-8"))


def script_json(value: Any) -> str:
    """Without `<`, which alone can end a script element or open a comment in it."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
