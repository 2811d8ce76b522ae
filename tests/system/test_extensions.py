"""Drop-in tools, Pollen-style tools, MCP servers and Tool Spaces, in the running product."""

import json
import math
import re
import shutil
from contextlib import closing

from hey_reachy.evaluation.cases import copy_tools
from tests.support.product import CHECKOUT, offered_in, tools_of
from tests.support.scripted_model import calls, says
from tests.support.services import McpLamp
from tests.support.spaces import TOKEN, Gradio, Hub
from tests.support.tuning import TUNING

BOW = """
    from reachy_mini.utils import create_head_pose
    from reachy_mini_conversation_app.dance_emotion_moves import GotoQueueMove
    from reachy_mini_conversation_app.tools.core_tools import Tool, ToolDependencies

    class Bow(Tool):
        name = "bow"
        description = "Take a bow."
        needs_response = False
        parameters_schema = {"type": "object", "properties": {"degrees": {"type": "number"}}}

        async def __call__(self, deps: ToolDependencies, **kwargs):
            if "degrees" not in kwargs:
                return {"error": "how deep?"}
            start = deps.reachy_mini.get_current_head_pose()
            down = create_head_pose(pitch=kwargs["degrees"], degrees=True)
            deps.movement_manager.clear_move_queue()
            deps.movement_manager.queue_move(GotoQueueMove(down, start, duration=0.6))
            deps.movement_manager.set_moving_state(0.6)
            return {"status": "bowing"}
"""


def strands_tool(name, about="Do it.", body="return 'ok'", kind="def"):
    imports = "import sys, time\nfrom strands import tool\n"
    return f'{imports}\n@tool\n{kind} {name}() -> str:\n    """{about}"""\n    {body}\n'


def test_a_file_is_all_it_takes_and_each_fault_is_named(product, model):
    shutil.copytree(CHECKOUT / "tools", product.folder / "tools")
    shutil.copy(CHECKOUT / "tools/_roll_die.py", product.folder / "tools/die.py")
    product.write("tools/broken.py", "from strands import tool\nimport no_such_module")
    product.write("tools/script.py", "open('ran', 'w')")
    product.write("tools/hang.py", strands_tool("hang", body="time.sleep(999)"))
    product.write("tools/block.py", strands_tool("block", body="time.sleep(999)", kind="async def"))
    product.write("tools/leave.py", strands_tool("leave", body="sys.exit(3)"))
    names = ("hang", "block", "leave")
    model.script(*(turn for name in names for turn in (calls(name), says("Done."))))
    model.turns.append(calls("roll_die", sides=20))

    *faulty, rolled = product.wakes(*["you decide"] * 4, TOOL_TIMEOUT_SECONDS=2)

    assert [wake["outcome"] for wake in faulty] == ["failed"] * 3
    assert "20 sides shows" in rolled["tools"][0]["result"]
    assert len(offered_in(model.chats[0])) == 16
    for named in ("broken.py, line 2", "script.py", "hang (hang.py) took", "block (block.py) took"):
        assert named in product.log
    assert not (product.folder / "ran").exists()


def test_a_duplicate_name_fails_at_start(product):
    product.write("tools/mine.py", strands_tool("nod"))

    done = product.command("ask", "--dry-run", "hello")

    assert (done.returncode, "mine.py" in done.stderr) == (2, True)


def test_a_pollen_tool_runs_unchanged_and_only_where_it_is_switched_on(product, model, simulator):
    product.write("theirs/bow.py", BOW)
    product.settings["REACHY_MINI_EXTERNAL_TOOLS_DIRECTORY"] = "theirs"
    product.wakes("hello", flags=["--dry-run"])
    assert "bow" not in offered_in(model.chats[0])
    model.script(calls("bow"), says("Hmm."), calls("bow", degrees=20))

    wrong, bowed = product.wakes(*["you decide"] * 2, AUTOLOAD_EXTERNAL_TOOLS=1)

    assert (wrong["outcome"], wrong["tools"][0]["result"]) == ("failed", "how deep?")
    assert (bowed["outcome"], bowed["model_calls"], bowed["reply"]) == ("answered", 1, "")
    assert abs(math.degrees(simulator.state()["pitch"]) - 20) < 2


def test_a_pollen_tool_may_use_the_apps_helpers(product, model, simulator):
    product.write(
        "tools/turn_in.py",
        """
        from reachy_mini_conversation_app.daemon_api import daemon_request
        from reachy_mini_conversation_app.dance_emotion_moves import EmotionQueueMove
        from reachy_mini_conversation_app.memory import add_memory_fact, forget_memory_fact
        from reachy_mini_conversation_app.tools.core_tools import Tool

        class TurnIn(Tool):
            name, description = "turn_in", "Turn in for the night."
            parameters_schema = {"type": "object", "properties": {}}

            async def __call__(self, deps):
                add_memory_fact(deps.instance_path, "It is late")
                return [
                    self.spec()["name"],
                    EmotionQueueMove(emotion_name="a", recorded_moves={"a": "move"}),
                    forget_memory_fact(deps.instance_path, query="LATE").removed.text,
                    daemon_request(deps.reachy_mini, "/api/daemon/status")["state"],
                    deps.go_to_sleep()["status"],
                ]
        """,
    )
    model.script(calls("turn_in"))

    _, wake = product.wakes("nod once", "Turn in for the night.")

    assert wake["tools"][0]["result"] == '["turn_in", "move", "It is late", "running", "sleeping"]'
    assert simulator.state()["z"] < -0.035


def test_of_forty_tools_a_model_is_offered_the_likely_ones(product, model):
    copy_tools("tuning", product.folder / "tools", TUNING)
    model.script(calls("pantry_stock", item="rice"), says("Plenty."))

    product.wakes("How much rice have we got in the pantry?", flags=["--dry-run"], REFLEXES=0)
    [radio] = product.wakes(
        "Play Jazz FM on the radio.", flags=["--dry-run"], TOOL_CALLING="constrained"
    )

    assert "pantry_stock" in offered_in(model.chats[0])[12:]
    assert len(offered_in(model.chats[0])) <= 20
    assert [(use["name"], use["input"]) for use in radio["tools"]] == [
        ("play_radio", {"station": "Jazz FM"})
    ]
    assert radio["model_calls"] == 0


def test_a_small_model_cannot_refuse_a_question_that_a_tool_is_for(product, model):
    about, body = "Get the current weather.", "return 'It is sunny there.'"
    product.write("tools/weather.py", strands_tool("get_weather", about, body))
    question = "What's the weather like?"

    asked, agreed = product.wakes(question, "Yes", TOOL_CALLING="constrained")
    [wake] = product.wakes(question, TOOL_CALLING="constrained")

    assert (asked["tools"], agreed["reply"]) == ([], "It is sunny there.")
    assert (wake["reply"], wake["model_calls"]) == ("It is sunny there.", 0)


def test_mcp_over_stdio_and_http_outlives_the_wake(product, model):
    with closing(McpLamp().start()) as lamp:
        program, script = McpLamp.PROGRAM
        servers = {"desk": {"command": program, "args": [script]}, "hall": lamp.config}
        servers["gone"] = {"url": "http://127.0.0.1:9/mcp"}
        product.write("mcp.json", json.dumps({"mcpServers": servers}))
        names = ["desk__switch_lamp", "desk__switch_lamp", "hall__switch_lamp"]
        model.script(*(turn for name in names for turn in (calls(name, on=True), says("On."))))

        results = [wake["tools"][0]["result"] for wake in product.wakes(*["you decide"] * 3)]

    first, second, third = (int(re.search(r"on, says process (\d+)", r)[1]) for r in results)
    assert first == second != third == lamp.process.pid
    assert product.log.count("The MCP server gone does not answer") == 1


def test_spaces_are_added_called_and_removed_and_only_a_private_one_gets_the_token(product, model):
    public = "pollen_robotics_reachy_mini_weather_tool__get_weather"
    private = "private_my_space__get_weather"
    with closing(Gradio().start()) as gradio, closing(Hub(gradio)) as hub:
        product.settings |= hub.settings
        for flags in (["weather"], ["private/my.space"], ["a/b", "--install-only"]):
            added = product.command("tool-spaces", "add", *flags)
            assert added.returncode == 0, added.stderr
        model.script(calls(public, location="Oslo"), calls(private, location="Rome"))
        said = ("Weather in Oslo?", "Yes", "In Rome?", "Yes", "timer for 1 hour")
        _, first, _, second, timer = product.wakes(*said)

        assert "Sunny in Oslo. Token: False" in first["tools"][0]["result"]
        assert "Sunny in Rome. Token: True" in second["tools"][0]["result"]
        assert (offered_in(model.chats[0])[12:14], tools_of(timer)) == (
            [public, private],
            ["set_timer"],
        )
        assert [slug for slug, has_token in hub.asked if has_token] == ["private/my.space"]
        assert TOKEN not in json.dumps(product.stored("installed_tool_spaces.json"))

    assert product.command("tool-spaces", "remove", "private/my.space").returncode == 0
    assert "private" not in product.command("tool-spaces", "list").stdout
    model.script(calls(public, location="Oslo"))
    [offline] = product.wakes("Weather in Oslo?", REFLEXES=0)
    assert (public in offered_in(model.chats[-1]), private in offered_in(model.chats[-1])) == (
        True,
        False,
    )
    assert offline["reply"] == "Sorry, that tool isn't answering."
