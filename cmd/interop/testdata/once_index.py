"""Uses a once index through Python's sqlite3: once_index.py INDEX ACTION [KEY]."""
import os
import socket
import sqlite3
import sys

index, action, *key = sys.argv[1:]
db = sqlite3.connect(index, timeout=15, isolation_level=None)

if action == "create-old":  # no lease columns, and a rollback journal
    db.execute(
        "CREATE TABLE once_state (key TEXT PRIMARY KEY, state TEXT NOT NULL, intent_ts TEXT, executed_ts TEXT,"
        " outcome_digest TEXT, intent_chain TEXT, executed_chain TEXT, generation INTEGER NOT NULL DEFAULT 0)"
    )
    db.execute("INSERT INTO once_state (key, state) VALUES (?, 'claiming')", key)
elif action == "claim":  # prints whether it won, and holds on until its input ends
    db.execute("BEGIN IMMEDIATE")
    won = db.execute(
        "INSERT OR IGNORE INTO once_state (key, state, holder_pid, holder_host, holder_ts) VALUES (?, 'claiming', ?, ?, 'now')",
        key + [os.getpid(), socket.gethostname()],
    ).rowcount
    db.execute("COMMIT")
    print(won, flush=True)
    sys.stdin.read()
elif action == "list":
    print(*db.execute("PRAGMA integrity_check").fetchone())
    for row in db.execute("SELECT key, state, generation, holder_pid IS NULL, length(executed_chain) FROM once_state ORDER BY key"):
        print(*row)
else:
    sys.exit("unknown action " + action)
