"""compaction.py RECEIPT PRE POST"""
from collections import Counter

from common import Unchecked, digest, measure, need, read_json, run

COVERED = ["schema", "pre", "post", "dropped", "introduced", "compactor", "method"]


def sizes(items):
    return {"count": len(items), "bytes": sum(size for _, size in items)}


def less(items, others):
    return list((Counter(items) - Counter(others)).elements())


def check(path, pre_path, post_path):
    receipt = read_json(path)
    if receipt["schema"] != "arcaeon-compact:receipt:v2":
        raise Unchecked("another schema")
    need(receipt["receipt_digest"] == digest({key: receipt.get(key) for key in COVERED}), "receipt_digest")
    pre, post = ([measure(item) for item in read_json(name)] for name in (pre_path, post_path))
    for side, items in ("pre", pre), ("post", post):
        need(receipt[side] == sizes(items) | {"digest": digest([name for name, _ in items])}, side)
    dropped, stated = less(pre, post), receipt["dropped"]
    need(stated | {"items": Counter(stated["items"])} == sizes(dropped) | {"items": Counter(name for name, _ in dropped)}, "dropped")
    need(receipt["introduced"] == sizes(less(post, pre)), "introduced")


if __name__ == "__main__":
    run(check)
