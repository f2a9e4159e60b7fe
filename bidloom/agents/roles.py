"""The agents' definitions: the same ones run here and are published to Foundry."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from bidloom.agents import replies
from bidloom.agents.replies import Reply

if TYPE_CHECKING:
    from agent_framework import Agent


@cache
def _prompt(name: str) -> str:
    return files("bidloom.agents").joinpath("prompts", f"{name}.md").read_text(encoding="utf-8")


@dataclass(frozen=True)
class Role[R: Reply]:
    name: str
    setting: str  # the field of `Settings` that gives it a model of its own
    reply: type[R] | None  # None for prose: links are annotated on prose, not on JSON
    prompts: tuple[str, ...]

    @property
    def instructions(self) -> str:
        return "\n".join(_prompt(name) for name in self.prompts)

    def agent(self, client: Any) -> "Agent[Any]":
        from agent_framework import Agent

        options: dict[str, Any] = {"store": False}
        if self.reply:
            # Given a class, the framework raises on a cut-off reply and loses its usage.
            schema = {"name": self.name, "schema": self.reply.model_json_schema(), "strict": True}
            options["response_format"] = {"type": "json_schema", "json_schema": schema}
        else:
            options |= {"tools": [client.get_web_search_tool()], "tool_choice": "required"}
        return Agent(
            client=client,
            name=f"bidloom-{self.name}",
            instructions=self.instructions,
            default_options=options,
        )


PLANNER = Role("planner", "planner_model", replies.Planning, ("planner", "data"))
WRITER = Role("writer", "writer_model", replies.Draft, ("writer", "sentences", "data"))
REWRITER = Role("rewriter", "writer_model", replies.Corrections, ("rewriter", "sentences", "data"))
CHECKER = Role("checker", "checker_model", replies.Judgements, ("checker", "data"))
REVIEWER = Role("reviewer", "reviewer_model", replies.Edits, ("reviewer", "data"))
CLASSIFIER = Role("classifier", "checker_model", replies.Labels, ("classifier", "data"))
RESEARCHER = Role[Reply]("researcher", "research_model", None, ("researcher",))

WRITING_ROLES: tuple[Role[Any], ...] = (PLANNER, WRITER, REWRITER, CHECKER, REVIEWER)
ROLES: tuple[Role[Any], ...] = (*WRITING_ROLES, CLASSIFIER, RESEARCHER)
