"""A server as a FastMCP author would write it, so that the schemas are FastMCP's and Pydantic's own."""

from datetime import date
from enum import Enum
from typing import Annotated, Any, Literal

from fastmcp import FastMCP
from pydantic import BaseModel, Field

mcp = FastMCP("tracker", instructions="Look a ticket up before you change it.")


class Priority(str, Enum):
    """How soon it is needed."""

    low = "low"
    high = "high"


class Ticket(BaseModel):
    title: str = Field(description="One line", max_length=80)
    priority: Priority = Priority.low
    due: date | None = None


class Folder(BaseModel):
    name: str
    folders: list["Folder"] = []


@mcp.tool
def ping() -> str:
    """Says whether the tracker is up."""
    return "up"


@mcp.tool(annotations={"readOnlyHint": True})
def find(words: Annotated[str, "What to look for"], state: Literal["open", "closed"]) -> list[Ticket]:
    """Finds tickets."""
    return []


@mcp.tool
def recent(limit: Annotated[int, Field(ge=1, le=50)] = 10, since: date | None = None) -> list[str]:
    """Lists the newest tickets…

    Args:
        limit: How many
        since: The first day
    """
    return []


@mcp.tool
def create(ticket: Ticket) -> Ticket:
    """Opens a ticket."""
    return ticket


@mcp.tool
def arrange(root: Folder) -> Folder:
    """Replaces the tree of folders."""
    return root


@mcp.tool
def annotate(value: Any, labels: dict[str, float], place: tuple[float, float]) -> None:
    """Attaches data to the open ticket."""


mcp.run(show_banner=False)
