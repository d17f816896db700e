"""tapes.py AGENT_TAPE TOOL_TAPE [REQUESTS RESPONSES]

REQUESTS and RESPONSES hold the JSON-RPC messages of the agent's calls, one a line.
"""
import json
import math

import ledger
from common import Unchecked, digest, need, read_text, run


def calls_of(path, side):
    book = ledger.load(path).unbroken()
    need(not book.scopes & {"declared_break", "prechain_skipped"}, "a tape must be chained throughout")
    calls = [row for row in book.values() if row.get("op") != "torn_tail_recovered"]
    if book.scopes or any((row.get("evt"), row.get("tape"), row.get("side")) != ("tape_call", "arcaeon-tape/1", side) for row in calls):
        raise Unchecked("not a whole tape of the " + side)
    need([row["idx"] for row in calls] == list(range(1, len(calls) + 1)), "idx")
    return calls


def content(call):
    return call["req"], call.get("resp")


def digests(request, response):
    name, arguments = request["params"].get("name"), request["params"].get("arguments")
    key = "result" if "result" in response and response.get("error") is None else "error"
    return digest({"name": name, "arguments": {} if arguments is None else arguments}), digest({key: response.get(key)})


def check(agent_path, tool_path, *messages):
    agent, tool = calls_of(agent_path, "agent"), calls_of(tool_path, "tool")
    over_http = any(call.get("transport") == "http" for call in agent + tool)

    def open_until(call):
        if not over_http:
            return call["idx"]
        return call.get("open_until", call["idx"]) if call.get("resp") else math.inf

    need(len(agent) == len(tool), "one tape has more calls")
    waiting = list(agent)
    for call in tool:
        latest = min(map(open_until, waiting))
        fits = [made for made in waiting if made["idx"] <= latest and content(made) == content(call)]
        need(fits, f"the tool's call {call['idx']}")
        waiting.remove(min(fits, key=open_until))
    if not agent or any(str(part).startswith("undigestible:") for call in agent for part in content(call)):
        raise Unchecked("nothing to compare")

    if messages:
        requests, responses = (map(json.loads, read_text(path).splitlines()) for path in messages)
        need(list(map(content, agent)) == list(map(digests, requests, responses)), "other payloads")


if __name__ == "__main__":
    run(check)
