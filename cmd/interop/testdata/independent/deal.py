"""deal.py ID BUYER_TAPE SELLER_TAPE [SEALED_MANDATE ADDRESS]"""
from collections import defaultdict

import ledger
from common import Unchecked, digest, need, read_json, run


def steps_of(deal, path, party):
    steps = defaultdict(list)
    for row in ledger.load(path).whole().values():
        if row.get("deal") != deal or not str(row.get("kind")).startswith("deal."):
            continue
        if row["party"] != party:
            raise Unchecked("not the tape of the " + party)
        need(row["step_digest"] == digest(row["shared"]), "step_digest")
        if row["kind"] == "deal.mandate":
            cited = row["shared"]["mandate_digest"]
            need(row.get("mandate_digest") in (None, cited), "mandate_digest")
            need(row.get("mandate") is None or digest(row["mandate"]) == cited, "the mandate")
        steps[row["kind"].removeprefix("deal.")].append(row["shared"])
    return steps


def check(deal, buyer_path, seller_path, sealed=None, address=None):
    buyer, seller = steps_of(deal, buyer_path, "buyer"), steps_of(deal, seller_path, "seller")
    compared = ["commit", "pay"] + [step for step in ("ship", "deliver", "cancel") if buyer[step] and seller[step]]
    for step in compared:
        need(list(map(digest, buyer[step])) == list(map(digest, seller[step])), "the tapes differ in " + step)
    mandates = [shared["mandate_digest"] for shared in buyer["mandate"]]
    for shared in seller["commit"]:
        need(not mandates or shared["mandate_digest"] in [None, *mandates], "an unknown mandate")
    if not any(buyer[step] for step in compared):
        raise Unchecked("nothing to compare")
    if sealed:
        need(digest(read_json(sealed)["mandate"]) in mandates, "the sealed mandate")
        need(digest(address) == buyer["commit"][0]["terms"]["ship_to_digest"], "the address")


if __name__ == "__main__":
    run(check)
