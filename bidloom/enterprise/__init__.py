"""Evidence from the firm's own systems: its CRM, guidance, rate card and MCP servers."""
