# Makes the files that the examples in MIGRATION.md name.
arcaeon log a.jsonl '{"tool": "search"}'
sed s/search/delete/ a.jsonl >edited.jsonl
: >empty.jsonl

cat >server <<'END'
#!/bin/sh
while read -r _; do echo '{"jsonrpc": "2.0", "id": 1, "result": {"content": []}}'; done
END
chmod +x server
echo '{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "search"}}' |
	arcaeon proxy --ledger agent-side.jsonl --tape agent.tape --side agent -- \
		arcaeon proxy --ledger tool-side.jsonl --tape tool.tape --side tool -- ./server

echo '{"kind": "test", "subject": {"n": 8153}, "checks": [{}], "scope": {"proves": ["a"], "does_not_prove": ["b"]}}' >body.json
arcaeon receipt issue body.json --out good.receipt.json
sed 's/"n": 8153/"n": 8154/' good.receipt.json >edited.receipt.json
mkdir alone
cp good.receipt.json alone
echo 'See 999 U.S. 999.' >memo.txt
echo '[{"citation": "999 U.S. 999", "start_index": 4, "end_index": 16, "status": 404, "clusters": []}]' >reply.json

cat >server.py <<'END'
from mcp.server.fastmcp import FastMCP
mcp = FastMCP("sums")

@mcp.tool()
def add(a: int, b: int) -> int:
    return a + b
END
sed s/+/-/ server.py >other.py
arcaeon vet grade server.py >grade.json

arcaeon once run once.jsonl refund:42 -- true
echo '["one", "two", "two"]' >pre.json
echo '["one"]' >post.json
arcaeon compact issue --pre pre.json --post post.json >compaction.json
echo '{"commitments": ["refund order 42"]}' >manifest.json
