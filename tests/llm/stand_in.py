"""A model that knows what a test tells it. It shows how answers are handled, not how good they are."""

import json
import zlib

from taxograph.llm.parent_prompts import SCREENING_EDGES

KEY = "sk-not-a-real-key"
SCREENING_HEADINGS = {"1": "fruits", "2": "musical instruments", "3": "planets", "4": "colours"}


def completion(content, finish="stop", **more):
    text = content if isinstance(content, str) else json.dumps(content)
    return 200, {"choices": [{"message": {"content": text}, "finish_reason": finish}], **more}


def checksum(data):
    return zlib.crc32(json.dumps(data).encode()) % 10**6


def error(status, message):
    return status, {"error": {"message": message}}


class StandIn:
    def __init__(self):
        self.parents = {}
        self.name = lambda data: {"name": f"Topic {checksum(data)}", "description": "What belongs here."}
        self.fault = lambda data, body: None  # A reply in place of the right one, after the screening test.
        self.bodies, self.delay, self.busy, self.most_busy = [], 0, 0, 0
        self.passes_screening = True

    @property
    def asked(self):
        return [json.loads(body["messages"][-1]["content"]) for body in self.bodies]

    def respond(self, body):
        self.bodies.append(body)
        data = json.loads(body["messages"][-1]["content"])
        if data.get("root") == "thing":
            return completion(
                SCREENING_EDGES if self.passes_screening else dict.fromkeys(data["ask"], "thing")
            )
        if "groups" in data and data["groups"][0]["terms"][:1] == ["apples"]:
            return completion(SCREENING_HEADINGS if self.passes_screening else {})
        return self.fault(data, body) or completion(self.answer(data))

    def answer(self, data):
        if "groups" in data:
            return {
                group["id"]: f"{group['terms'][0]} and the like {group['id']}"
                for group in data["groups"]
                if group["terms"]
            }
        return {term: self.parents.get(term) for term in data["ask"]} if "ask" in data else self.name(data)
