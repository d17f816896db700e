# Makes what the examples in the help of $verb take for granted.
program() {
	mkdir -p stubs
	printf '#!/bin/sh\n%s\n' "$2" >"$1"
	chmod +x "$1"
}

rows() {
	for n in 1 2 3 4 5 6 7 8 9 10 11 12; do
		echo "{\"tool\": \"refund\", \"order\": $n, \"args\": {\"dry_run\": false}}"
	done
}

rows | arcaeon log agent.jsonl --stream
arcaeon pin agent.jsonl --witness pins.jsonl --ns agent

case $verb in
log) program stubs/my-agent 'echo {}' ;;
verify)
	arcaeon pin agent.jsonl --remote --ns acme-agent
	arcaeon log logs/one.jsonl '{}'
	;;
declare) sed -i.bak 's/"order": 2,/"order": 0,/' agent.jsonl ;;
receipt)
	echo '{"kind": "restore", "subject": {}, "checks": [{}], "scope": {"proves": ["a"], "does_not_prove": ["b"]}}' >restore.json
	arcaeon receipt issue restore.json --out-dir receipts --ledger receipts/receipts.log.jsonl
	;;
once) program refund.sh true ;;
proxy) program stubs/npx cat ;;
hook) echo '{"hook_event_name": "PreToolUse", "session_id": "s", "tool_name": "Bash", "tool_input": {}}' >payload.json ;;
reconcile)
	program server 'while read -r _; do echo "{\"jsonrpc\": \"2.0\", \"id\": 1, \"result\": {}}"; done'
	echo '{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "search"}}' |
		arcaeon proxy --ledger a.jsonl --tape agent.tape.jsonl --side agent -- \
			arcaeon proxy --ledger b.jsonl --tape tool.tape.jsonl --side tool -- ./server
	rm pins.jsonl
	arcaeon pin agent.tape.jsonl --witness pins.jsonl --ns agent
	;;
deal)
	digest=$(arcaeon deal mandate other.jsonl --deal d-1 --merchant acme --cap 60.00 --currency USD | grep -o 'sha256:[^"]*' | tail -n 1)
	arcaeon deal commit seller.jsonl --deal d-1 --party seller --seller acme --item pens:2:9.50 --total 19.00 --currency USD --mandate-digest "$digest"
	;;
vet | badge | seal)
	mkdir server
	printf '%s\n' 'from mcp.server.fastmcp import FastMCP' 'mcp = FastMCP("sums")' '@mcp.tool()' 'def add(a: int, b: int) -> int:' '    return a + b' >server/main.py
	;;
baseline) program ask.sh 'echo 4' ;;
compact)
	mkdir contexts
	echo '["one", "two"]' | tee before.json >contexts/before.json
	echo '["one"]' | tee after.json >contexts/after.json
	arcaeon compact issue --pre before.json --post after.json --ledger agent.jsonl
	;;
continuity)
	echo '{"commitments": ["refund order 42"]}' >manifest.json
	program ask.sh 'echo refund order 42'
	arcaeon continuity snapshot manifest.json >tomorrow.json
	;;
distill)
	program stubs/make 'seq 5000'
	echo "[$(seq -s, 5000)]" >reply.json
	;;
dedup)
	rows >notes.txt
	echo '["one", "one"]' >results.json
	;;
meter) program job.sh true ;;
stamp) echo report >report.pdf ;;
mcp) program stubs/claude 'while [ "$1" != -- ]; do shift; done; shift; exec "$@"' ;;
checkpoint | prove | check)
	arcaeon sign keygen example.com/agent -o agent.key | sed -n 's/.*"vkey": "\(.*\)".*/log \1/p' >witnesses.policy
	arcaeon checkpoint agent.jsonl --key agent.key --policy witnesses.policy
	[ "$verb" != check ] || arcaeon prove agent.jsonl --line 12 -o refund.tlog-proof
	;;
esac
