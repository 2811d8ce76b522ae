"""Whatever a model does, the wake ends in one event, nothing odd is said, and the next works."""

from contextlib import closing

import pytest

from tests.support.processes import free_port
from tests.support.product import Product, tools_of, wakes_of
from tests.support.scripted_model import MODEL, ScriptedModel, Turn, calls, says

REQUEST = "decide for me"


@pytest.fixture(scope="module")
def shared(tmp_path_factory, simulator):
    with (
        closing(ScriptedModel()) as model,
        closing(Product(tmp_path_factory.mktemp("faults"), REACHY_HOST=simulator.host)) as product,
    ):
        limits = {"MAX_MODEL_CALLS": 4, "MAX_TOOL_CALLS": 6}
        yield model, product.start(OLLAMA_HOST=model.url, OLLAMA_MODEL=MODEL, **limits)


@pytest.fixture
def wake_with(shared):
    """Runs one wake on a script, and afterwards checks that an ordinary one still works."""
    model, running = shared

    def run(*turns, request=REQUEST):
        model.script(*turns)
        logged = len(running.log)
        return running.ask(request) | {"log": running.log[logged:]}

    yield run
    assert run(says("Still here."))["reply"] == "Still here."


def test_a_wake_reports_its_tools_and_its_usage(wake_with):
    wake = wake_with(calls("nod", times=1), says("There ", "you go."))

    assert (wake["source"], wake["request"], wake["outcome"]) == ("text", REQUEST, "answered")
    assert wake["reply"] == "There you go."
    released = {"name": "nod", "input": {"times": 1}, "ok": True, "result": "Nodded once."}
    assert wake["tools"] == [released | {"kind": "motion", "data": {"name": "nod", "times": 1}}]
    assert (wake["backend"], wake["model"], wake["cost_usd"]) == ("ollama", MODEL, 0)
    assert (wake["model_calls"], wake["tokens_in"], wake["tokens_out"]) == (2, 2000, 200)
    assert 0 <= wake["first_action_ms"] <= wake["wall_ms"]
    assert wake["first_audio_ms"] is None


@pytest.mark.parametrize(
    ("turn", "cause"),
    [
        (says("model 'scripted' not found", status=404), "ollama pull"),
        (says("out of memory", status=500), "out of memory"),
        (says("The answer is", ending="error"), "the runner has crashed"),
        (says("The answer is", ending="hang_up"), "broke off"),
        (Turn(ending="hang_up"), "ollama"),
        (says("<think>Let me", " see", ending="length"), "token limit"),
        (says("Okay, the user wants a joke. I could", ending="length"), "token limit"),
        (Turn(thinking="Let me see", ending="length"), "token limit"),
        (says("<thi", "nk>Let me see</th", "ink>"), "only reasoning"),
        (says('{"temperature": 21}'), "only reasoning, data or markup"),
    ],
)
def test_a_failed_reply_gets_an_apology_and_the_log_names_the_cause(wake_with, turn, cause):
    wake = wake_with(turn)

    assert wake["outcome"] == "failed"
    assert wake["reply"].startswith("Sorry, I")
    assert cause in wake["log"]
    assert "Traceback" not in wake["log"]


@pytest.mark.parametrize(
    "chunks", [("<thi", "nk>Hmm. Well.</th", "ink>It is blue."), ("Hmm. Well.</think>It is blue.",)]
)
def test_reasoning_is_never_spoken(wake_with, chunks):
    assert wake_with(says(*chunks))["reply"] == "It is blue."


@pytest.mark.parametrize("text", ["", "...", "\N{GRINNING FACE}"])
def test_a_reply_with_no_words_is_skipped(wake_with, text):
    wake = wake_with(calls("nod", times=1), says(text))

    assert (wake["outcome"], wake["reply"]) == ("answered", "")


def test_a_model_that_calls_tools_for_ever_meets_the_budget(wake_with):
    wake = wake_with(*(calls("move_head", yaw=n, duration=0.2) for n in range(20)))

    assert (wake["outcome"], wake["model_calls"]) == ("budget_exceeded", 4)
    assert wake["reply"].startswith("Sorry")
    assert "MAX_MODEL_CALLS=4" in wake["log"]


def test_tools_are_capped_within_one_model_call(wake_with):
    wake = wake_with(
        Turn(calls=tuple(("move_head", {"yaw": n, "duration": 0.2}) for n in range(30)))
    )

    assert (wake["outcome"], len(wake["tools"])) == ("budget_exceeded", 6)


def test_tools_run_in_order(wake_with):
    steps = (("nod", {"times": 1}), ("list_iot_tables", {}), ("wiggle_antennas", {"times": 1}))

    assert tools_of(wake_with(Turn(calls=steps))) == [name for name, _ in steps]


@pytest.mark.parametrize(
    "call",
    [
        calls("make_coffee"),
        calls("make coffee!"),
        calls("nod", times="a few"),
        calls("move_head", yaw="NaN"),
        calls("play_emotion"),
        calls("query_iot_data", table="nowhere"),
    ],
)
def test_a_failed_call_is_not_reported_as_done(wake_with, call):
    wake = wake_with(call, says("All done!"))

    assert wake["outcome"] == "failed"
    assert wake["reply"].startswith("Sorry")
    assert not any(tool["ok"] for tool in wake["tools"])


def test_an_unknown_emotion_returns_the_valid_ones_and_may_be_corrected(wake_with):
    wake = wake_with(calls("play_emotion", name="glee"), calls("play_emotion", name="surprised1"))

    assert [tool["ok"] for tool in wake["tools"]] == [False, True]
    assert "cheerful1, curious1" in wake["tools"][0]["result"]
    assert wake["outcome"] == "answered"


@pytest.mark.parametrize(
    "text",
    [
        '{"name": "nod", "parameters": {"times": 1}}',
        'Sure! <tool_call>[{"name": "nod", "arguments": {"times": 1}}]</tool_call>',
    ],
)
def test_a_call_written_as_text_is_run_and_never_spoken(wake_with, text):
    wake = wake_with(says(text), says("I nodded."))

    assert (tools_of(wake), wake["reply"]) == (["nod"], "I nodded.")


def test_every_wake_starts_from_the_same_prefix_and_the_twelve_tools(wake_with, shared):
    wake_with(says("One."))
    wake_with(says("Two."), request="and something else")

    first, second = list(shared[0].chats)[-2:]
    assert (first["messages"][0], first["tools"]) == (second["messages"][0], second["tools"])
    assert len(first["tools"]) == 12
    assert "cheerful1" in first["messages"][0]["content"]
    assert first["options"]["num_ctx"] == 8192


def test_a_reply_that_the_token_limit_cuts_keeps_its_whole_sentences(wake_with):
    wake = wake_with(
        says("It is blue. The air scatters", " light. You must never", ending="length")
    )
    assert (wake["outcome"], wake["reply"]) == ("answered", "It is blue. The air scatters light.")


def test_a_small_models_cut_reply_loses_its_half_sentence(product, model):
    model.script(
        says("Hello! Did you know that", ending="length"), says("It is because", ending="length")
    )
    whole, half = product.wakes("How are you?", "Why is the sky blue?", TOOL_CALLING="constrained")
    assert (whole["reply"], half["outcome"]) == ("Hello!", "failed")


def test_a_stall_ends_at_the_deadline(product, model):
    model.script(says("The answer is", ending="stall"))

    done = product.command("ask", "--json", typed="first\nsecond\n", WAKE_TIMEOUT_SECONDS=5)

    assert [wake["outcome"] for wake in wakes_of(done)] == ["timed_out", "answered"]
    assert "WAKE_TIMEOUT_SECONDS" in done.stderr
    assert done.returncode == 1


def test_ollama_going_down_is_named_and_apologised_for_aloud(product, model, tmp_path):
    running = product.start(AUDIO_OUT="./replies")
    model.close()

    wake = running.ask(REQUEST)

    assert (wake["outcome"], wake["reply"]) == ("failed", "Sorry, I can't think right now.")
    assert "Check that Ollama runs" in running.log
    assert len(list((tmp_path / "replies").iterdir())) == 1


def test_a_model_that_is_not_pulled_is_named(real_product):
    done = real_product.command("ask", "--json", "tell me a joke", NEMOTRON_MODEL="absent:1b")

    assert wakes_of(done)[0]["outcome"] == "failed"
    assert "ollama pull absent:1b" in done.stderr


def test_an_openai_server_that_is_down_is_named(product):
    url = f"http://127.0.0.1:{free_port()}/v1"

    done = product.command(
        "ask", REQUEST, LLM_BACKEND="openai", OPENAI_BASE_URL=url, OPENAI_MODEL=1
    )

    assert done.returncode == 1
    assert "OPENAI_BASE_URL" in done.stderr
