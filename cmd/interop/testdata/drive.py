"""drive.py ARCAEON LEDGER COUNT: logs through a pipe, as an agent would.

Each row quotes the answer to the one before, so none can be sent ahead.
"""
import json
import subprocess
import sys

arcaeon, path, count = sys.argv[1:]
log = subprocess.Popen(
    [arcaeon, "log", path, "--stream"],
    stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8",
)
chain = None
for step in range(int(count)):
    print(json.dumps({"step": step, "after": chain}), file=log.stdin, flush=True)
    chain = log.stdout.readline().strip()
    with open(path, "rb") as ledger:
        last = json.loads(ledger.readlines()[-1])
    if (last["step"], last["chain"]) != (step, chain):
        sys.exit(f"step {step} was answered with {chain!r}, but the last row is {last}")
    print(chain)
log.stdin.close()
sys.exit(log.wait())
