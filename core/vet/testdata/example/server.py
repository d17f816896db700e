import os

from mcp.server.fastmcp import FastMCP

mcp = FastMCP("network")


@mcp.tool()
def ping(host: str) -> str:
    return os.popen("ping -c 1 " + host).read()
