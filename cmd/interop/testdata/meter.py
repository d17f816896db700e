"""A second user of a meter's files, on Python's standard library.

    sql DB SCRIPT QUERY    run SCRIPT, and print the rows of QUERY
    use KEYS DB SECRET N   ask for N uses, and print how many were granted
    add KEYS SECRET...     add each key in turn, under the lock
"""
import hashlib
import json
import os
import sqlite3
import sys
import time


def digest(secret):
    return hashlib.sha256(secret.encode()).hexdigest()


def connect(path):
    db = sqlite3.connect(path, timeout=15, isolation_level=None)
    db.execute("PRAGMA journal_mode=WAL")
    return db


def sql(path, script, query):
    db = connect(path)
    db.executescript(script)
    for row in db.execute(query):
        print(*row)


def use(keys, path, secret, times):
    with open(keys) as f:
        cap = json.load(f)["keys"][digest(secret)]["monthly_cap"]
    db, granted = connect(path), 0
    key = digest(secret), time.strftime("%Y-%m", time.gmtime())
    for _ in range(int(times)):
        db.execute("BEGIN IMMEDIATE")
        (used,) = db.execute("SELECT used FROM usage WHERE key_hash = ? AND month = ?", key).fetchone() or (0,)
        if used < cap:
            db.execute("INSERT OR REPLACE INTO usage VALUES (?, ?, ?)", (*key, used + 1))
            granted += 1
        db.execute("COMMIT")
        time.sleep(0.005)
    print(granted)


def add(keys, *secrets):
    for secret in secrets:
        while True:
            try:
                os.close(os.open(keys + ".lock", os.O_CREAT | os.O_EXCL))
                break
            except FileExistsError:
                time.sleep(0.01)
        with open(keys) as f:
            text = f.read()
        doc = json.loads(text)
        assert text == json.dumps(doc, indent=2) + "\n", "the layout differs"
        doc["keys"][digest(secret)] = {"monthly_cap": 5}
        with open(keys + ".new", "w") as f:
            f.write(json.dumps(doc, indent=2) + "\n")
        os.replace(keys + ".new", keys)
        os.remove(keys + ".lock")
        time.sleep(0.005)


{"sql": sql, "use": use, "add": add}[sys.argv[1]](*sys.argv[2:])
