"""A real MCP server. Run as a script, it speaks over its standard streams."""

import asyncio
import json

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

READS = ToolAnnotations(read_only_hint=True)


def build(calls):
    server = MCPServer("systems", log_level="CRITICAL")

    @server.tool(annotations=READS)
    def get_opportunity(id: str) -> dict[str, object]:
        calls.append({"id": id})
        if id != "OPP-1":
            raise ToolError(f"No opportunity {id}")
        return {"account": {"name": "Port of Ellerby"}, "berths": 14, "winProbability": 0.6}

    @server.tool(annotations=READS)
    def search(query: str) -> str:
        calls.append({"query": query})
        page = {
            "title": "Queues",
            "content": "# Queues\nA **queue** evens out [load](https://docs.example/load).",
            "contentUrl": "https://docs.example/queues",
        }
        return json.dumps({"results": [page] if "booking" in query else []})

    @server.tool(annotations=ToolAnnotations(read_only_hint=False))
    def close_opportunity(id: str) -> str:
        calls.append({"closed": id})
        return "Closed."

    @server.tool()
    async def slow() -> str:
        await asyncio.sleep(5)
        return "Late."

    return server


if __name__ == "__main__":
    build([]).run()
