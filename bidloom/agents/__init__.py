"""The agents, on Microsoft Agent Framework."""
