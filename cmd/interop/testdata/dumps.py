"""dumps.py OPTIONS...: writes each JSON line of stdin once for each OPTIONS.

OPTIONS is a JSON object of keyword arguments for json.dumps. Each text ends in
a NUL byte, which none can hold.
"""
import json
import sys

forms = [json.loads(options) for options in sys.argv[1:]]
for line in sys.stdin.buffer:
    value = json.loads(line.decode())
    texts = "".join(json.dumps(value, **options) + "\0" for options in forms)
    sys.stdout.buffer.write(texts.encode(errors="surrogatepass"))
