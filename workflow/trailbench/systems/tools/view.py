"""The tool that shows an agent a page as an image."""

from trailbench.models.billing.meter import Meter
from trailbench.records.answers import Query
from trailbench.records.documents import Page
from trailbench.resources import prompt
from trailbench.systems.base.system import Observation, Tool, ToolError
from trailbench.systems.base.viewing import Viewer
from trailbench.systems.tools.arguments import find_pages


def view_tool(viewer: Viewer) -> Tool:
    """Return the `view` tool."""

    def view(argument: str, query: Query, meter: Meter) -> Observation:
        document, starts = find_pages(viewer.library, argument, query)
        page = Page(document, min(starts))
        image = viewer.image(page)
        if image is None:
            raise ToolError(f"page {page.page} of {document} has no image. Read its text.")
        return Observation(f"{image.label} is shown as an image.", images={page: image})

    return Tool("view", prompt("tool_view"), view)
