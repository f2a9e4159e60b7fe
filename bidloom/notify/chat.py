"""Teams and Slack. Outside text goes only into elements that render no markup or mentions."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape

from bidloom.notify.notice import LINK_TEXT, Notice, notice_of
from bidloom.notify.posting import post
from bidloom.runs.events import Event

type Layout = Callable[[Notice, str | None], dict[str, object]]


@dataclass(frozen=True)
class ChatChannel:
    name: str
    url: str = field(repr=False)
    layout: Layout

    def send(self, event: Event, link: str | None) -> None:
        body = json.dumps(self.layout(notice_of(event), link), ensure_ascii=False)
        post(self.url, body, {"content-type": "application/json; charset=utf-8"})


def adaptive_card(notice: Notice, link: str | None) -> dict[str, object]:
    """For a Teams workflow's webhook. A TextBlock would render Markdown; a TextRun does not."""

    def line(text: str, **style: str) -> dict[str, object]:
        return {"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": text, **style}]}

    card = {
        "$schema": "http://adaptivecards.io/schemas/adaptive-card.json",
        "type": "AdaptiveCard",
        "version": "1.4",
        "body": [
            line(notice.headline, weight="Bolder", size="Large"),
            line(notice.title, weight="Bolder"),
            line(notice.detail),
        ],
        "actions": [{"type": "Action.OpenUrl", "title": LINK_TEXT, "url": link}] if link else [],
    }
    attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "content": card}
    return {"type": "message", "attachments": [attachment]}


def slack_blocks(notice: Notice, link: str | None) -> dict[str, object]:
    def plain(kind: str, text: str) -> dict[str, object]:
        return {"type": kind, "text": {"type": "plain_text", "text": text, "emoji": False}}

    blocks = [
        plain("header", notice.headline),
        plain("section", notice.title),
        plain("section", notice.detail),
    ]
    if link:
        anchor = f"<{escape(link, quote=False)}|{LINK_TEXT}>"
        blocks.append({"type": "section", "text": {"type": "mrkdwn", "text": anchor}})
    # `text` is what a phone shows, and Slack does parse it.
    return {"text": notice.headline, "blocks": blocks}
