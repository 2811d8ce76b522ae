import sys
from contextlib import closing

import pytest

from hey_reachy.pipeline.toolbox import mcp_servers
from hey_reachy.pipeline.toolbox.extension import Call, ToolFailed, ToolUnavailable
from tests.support import mcp_corners


@pytest.fixture(scope="module")
def server():
    config = {"command": sys.executable, "args": [mcp_corners.__file__]}
    with closing(mcp_servers.McpConnection("corners", lambda: config)) as connection:
        yield connection


def call(server, name, seconds=20):
    return server.call(name, Call({"toolUseId": "1", "name": name, "input": {}}, {}, seconds))


def test_an_empty_page_of_tools_may_lead_to_another(server):
    assert tuple(tool.name for tool in server.tools()) == mcp_corners.NAMES


@pytest.mark.parametrize(
    ("name", "part"),
    [("structured", '{"watts": 12}'), ("link", "file:///report.txt"), ("picture", "image")],
)
def test_no_kind_of_result_is_dropped(server, name, part):
    assert part in call(server, name)


def test_bad_arguments_are_no_server_that_is_down(server):
    with pytest.raises(ToolFailed, match="The room is unknown"):
        call(server, "picky")


def test_a_busy_server_is_not_ended(server, monkeypatch):
    process = call(server, "say.process")
    with pytest.raises(ToolUnavailable):
        call(server, "slow", seconds=0)
    monkeypatch.setattr(mcp_servers, "PING_SECONDS", 0.2)

    assert call(server, "say.process") == process
