import json

import pytest

from tests.support.product import CHECKOUT, tools_of, wakes_of
from tests.support.scripted_model import calls, says


def test_bedrock_signs_its_calls_runs_tools_and_reports_the_cost(product, model):
    model.script(calls("list_iot_tables"), says("None ", "yet."))
    bedrock = {"LLM_BACKEND": "bedrock", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME": model.url}
    prices = {"PRICE_IN_PER_M": 1, "PRICE_OUT_PER_M": 10}

    [wake] = wakes_of(product.command("ask", "--json", "anything new?", **bedrock, **prices))

    assert (wake["backend"], wake["model"]) == ("bedrock", "us.amazon.nova-2-lite-v1:0")
    assert (tools_of(wake), wake["reply"]) == (["list_iot_tables"], "None yet.")
    assert wake["cost_usd"] == pytest.approx(2000 / 1e6 + 200 * 10 / 1e6)
    assert "/us-east-1/bedrock/aws4_request" in model.last_headers["Authorization"]


@pytest.fixture
def openai(product, model):
    product.settings |= {"LLM_BACKEND": "openai", "OPENAI_BASE_URL": f"{model.url}/v1"}
    product.settings |= {"OPENAI_MODEL": "any", "OPENAI_API_KEY": "secret"}
    return product


def test_an_openai_server_gets_the_key_and_runs_tools(openai, model):
    model.script(calls("list_iot_tables"), says("None yet."))

    [wake] = wakes_of(openai.command("ask", "--json", "anything new?"))

    assert (tools_of(wake), wake["reply"]) == (["list_iot_tables"], "None yet.")
    assert model.last_headers["Authorization"] == "Bearer secret"


def test_half_a_reply_from_an_openai_server_is_not_spoken(openai, model):
    model.script(says("The answer is", ending="hang_up"))

    [wake] = wakes_of(openai.command("ask", "--json", "anything new?"))

    assert (wake["outcome"], wake["reply"]) == ("failed", "Sorry, I can't think right now.")


def test_a_real_openai_compatible_server_answers(openai, ollama):
    real = {"OPENAI_BASE_URL": f"{ollama.url}/v1", "OPENAI_MODEL": "reachy-smollm2:1.7b"}

    openai.write("tools/die.py", (CHECKOUT / "tools/_roll_die.py").read_text())

    [wake] = openai.wakes("Roll a die", REFLEXES=0, WAKE_TIMEOUT_SECONDS=280, **real)

    assert (wake["backend"], tools_of(wake)[0]) == ("openai", "roll_die")
    assert wake["tokens_in"] > 0


@pytest.mark.parametrize(
    ("opening", "thinks"),
    [("<think>\n", True), ("{{ if not $.Think -}}\n<think>\n\n</think>\n{{ end }}", False)],
)
def test_a_model_that_always_thinks_gets_room_for_it(product, model, opening, thinks):
    model.template = "{{- if $last }}<|im_start|>assistant\n" + opening + "{{ end }}"
    model.script(says("It is blue."))

    [wake] = product.wakes("Why is the sky blue?")

    chat = model.chats[-1]
    assert (wake["reply"], chat["think"]) == ("It is blue.", thinks)
    assert (chat["options"]["num_predict"] > 1000) == thinks


def test_an_openai_server_is_told_not_to_think(openai, model):
    openai.wakes("Why is the sky blue?", TOOL_CALLING="constrained")

    [chat] = model.chats
    assert (chat["reasoning_effort"], chat["max_tokens"], chat["temperature"]) == ("none", 64, 0)
    assert chat["chat_template_kwargs"] == {"enable_thinking": False}


def as_a_reasoning_model_of_openai(body):
    refusals = {
        "chat_template_kwargs" in body: "Unknown parameter: 'chat_template_kwargs'.",
        "max_tokens" in body: "Unsupported parameter: 'max_tokens' is not supported with this "
        "model. Use 'max_completion_tokens' instead.",
        "temperature"
        in body: "Unsupported value: 'temperature' does not support 0 with this model.",
        body.get("reasoning_effort") == "none": "Unsupported value: 'reasoning_effort'.",
    }
    return refusals.get(True)


def test_what_a_server_refuses_is_left_out_from_then_on(openai, model):
    model.refuses = as_a_reasoning_model_of_openai
    wakes = openai.wakes("Why is the sky blue?", "How are you?", TOOL_CALLING="constrained")

    assert [wake["outcome"] for wake in wakes] == ["answered"] * 2
    assert model.requests.count("/v1/chat/completions") == 4 + len(model.chats)
    assert (model.chats[-1]["max_completion_tokens"], model.chats[-1]["reasoning_effort"]) == (
        2048,
        "low",
    )


def test_bedrock_in_europe_with_a_model_that_takes_no_temperature(product, model):
    model.refuses = lambda body: (
        "temperature" in body["inferenceConfig"] and "`temperature` is deprecated for this model."
    )
    bedrock = {"LLM_BACKEND": "bedrock", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME": model.url}

    [wake] = product.wakes("How are you?", AWS_REGION="eu-west-1", **bedrock)

    assert (wake["outcome"], wake["model"]) == ("answered", "eu.amazon.nova-2-lite-v1:0")
    assert wake["cost_usd"] > 0


def test_a_paid_back_end_with_no_price_is_capped_by_default_and_cut_calls_count(openai, model):
    model.script(says("", ending="stall"))
    running = openai.start()
    running.type("How are you?")
    assert model.stalled.wait(60)
    running.process.kill()
    spent = openai.stored("spending.v1.json")
    assert (spent["calls"], spent["usd"] > 0) == (1, True)

    for nearly in ({"calls": 499}, {"usd": 4.999}):
        openai.write("data/spending.v1.json", json.dumps(spent | nearly))
        outcomes = [wake["outcome"] for wake in openai.wakes("Why?", "Who?")]
        assert outcomes == ["answered", "budget_exceeded"]


def test_ollama_gets_a_tools_whole_schema(product, model):
    source = """
        from pydantic import BaseModel
        from strands import tool

        class Colour(BaseModel):
            red: int

        @tool
        def paint(colour: Colour, shade: int | str) -> str:
            "Paint the wall."
    """
    product.write("tools/paint.py", source)
    product.wakes("Why is the sky blue?")

    schema = model.chats[0]["tools"][-1]["function"]["parameters"]
    assert [each["type"] for each in schema["properties"]["shade"]["anyOf"]] == [
        "integer",
        "string",
    ]
    assert '"red"' in json.dumps(schema)
