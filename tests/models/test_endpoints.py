"""What real endpoints do that their protocol does not say."""

import json
from contextlib import suppress

import httpx2
import pytest

from support.chatting import GOOD, SCHEMA, ask, failing
from support.scripted import DROP, Reply, completion, is_probe, sensible, text_of
from trailbench.errors import Failure, TrailbenchError
from trailbench.models.backends.http import retry_after
from trailbench.models.billing import prices
from trailbench.models.billing.ledger import Ledger
from trailbench.models.billing.meter import Meter
from trailbench.models.concurrency import in_flight
from trailbench.models.schemas import parse_reply

REPLY, DRAFT = json.dumps(GOOD), json.dumps({"working": "a guess", "answer": "8"})


def kind_of(call):
    with pytest.raises(Failure) as failure:
        call()
    return failure.value.kind


def used(prompt, written, **more):
    return {"prompt_tokens": prompt, "completion_tokens": written, **more}


@pytest.mark.parametrize(
    "text",
    [
        f"<think>The set {{1, 2}} and {DRAFT} }}</think>\n{REPLY}",
        f"The template opened this block. {DRAFT}</think>{REPLY}",
        f"With {{braces}} before it:\n```json\n{REPLY}\n```\nand {{after}}.",
    ],
)
def test_thinking_and_prose_spoil_no_reply(text):
    assert parse_reply(text, SCHEMA) == GOOD


def test_a_draft_is_no_reply_and_a_reply_may_speak_of_thinking():
    for unfinished in (f"<think>{DRAFT}", f"<think>{DRAFT}</think>"):
        with pytest.raises(ValueError, match="not a JSON object"):
            parse_reply(unfinished, SCHEMA)
    reply = {"working": "<think>", "answer": "</think>"}
    assert parse_reply(json.dumps(reply), SCHEMA) == reply


def test_the_time_out_is_of_the_whole_request(make_chat, server):
    server.script = failing(Reply(completion(GOOD).body, seconds_a_byte=0.05))
    assert kind_of(lambda: ask(make_chat(timeout=0.5, retries=0))) == "timeout"


def test_a_reply_to_a_truncated_prompt_is_neither_used_nor_cached(make_chat, server):
    server.script = failing(completion(GOOD | {"answer": "a guess"}, usage=used(2048, 9)))
    assert kind_of(lambda: ask(make_chat(), "word " * 3000)) == "prompt_truncated"
    server.script = failing(None, times=0)
    assert ask(make_chat(), "word " * 3000) == GOOD


def test_one_that_an_earlier_release_cached_is_asked_again(make_chat, server, monkeypatch):
    server.script = failing(completion(GOOD | {"answer": "a guess"}, usage=used(2048, 9)), times=1)
    with monkeypatch.context() as earlier:
        earlier.setattr("trailbench.models.truncation.SLACK", 10**6)
        assert ask(make_chat(), "word " * 3000)["answer"] == "a guess"
    assert ask(make_chat(), "word " * 3000) == GOOD


def test_a_turn_that_lost_only_its_question_is_noticed(make_chat, server):
    """Figures take many tokens a word, so that the bound by words alone would pass this."""
    counts, chat = iter([3000, 3050]), make_chat()
    server.script = lambda request: None if is_probe(request) else completion(GOOD, usage=used(next(counts), 9))
    messages = [{"role": "user", "content": "1,234,567 " * 300}]
    chat.ask(messages, SCHEMA, Meter())
    messages += [{"role": "assistant", "content": REPLY}, {"role": "user", "content": "word " * 400}]
    assert kind_of(lambda: chat.ask(messages, SCHEMA, Meter())) == "prompt_truncated"


def test_ollama_is_sent_the_limit_that_it_heeds_and_held_to_its_context(make_chat, server):
    server.script = lambda request: Reply(completion(sensible(request)).body | {"system_fingerprint": "fp_ollama"})
    server.pages["/api/ps"] = {"models": [{"name": "scripted:latest", "context_length": 4096}]}
    with pytest.raises(TrailbenchError, match="OLLAMA_CONTEXT_LENGTH=16384"):
        ask(make_chat())
    assert not server.calls
    ask(make_chat(context=4096))
    assert server.calls[0]["max_tokens"] == 1024 and "max_completion_tokens" not in server.calls[0]


@pytest.mark.parametrize(
    ("reply", "kind"),
    [
        (completion('{"working": "on', "length", used(1931, 117)), "context_overflow"),
        (Reply({"error": {"message": "longer than the maximum model length of 2048"}}, 400), "context_overflow"),
        (Reply({"error": {"message": "Request too large for gpt-4.1 on tokens per min"}}, 429), "rejected"),
        (Reply({"error": {"code": "content_filter"}}, 400), "filtered"),
    ],
)
def test_what_no_second_attempt_could_mend_gets_none(make_chat, server, reply, kind):
    server.script = failing(reply)
    assert kind_of(lambda: ask(make_chat())) == kind and len(server.calls) == 1


def test_each_attempt_differs_even_at_temperature_0_and_none_is_paid_for_twice(make_chat, server):
    replies = iter([completion("no"), DROP, completion("no"), GOOD])
    server.script = lambda request: None if is_probe(request) else next(replies)
    assert kind_of(lambda: ask(make_chat(retries=0))) == "connection_error"
    assert ask(make_chat(), meter=(meter := Meter())) == GOOD and meter.usage["answer"].calls == 3
    first, dropped, second, third = map(text_of, server.calls)
    assert dropped == second and len({first, second, third}) == 3


def test_thinking_is_billed_and_a_limit_that_is_ignored_raises_what_is_set_aside(make_chat, server):
    server.script = failing(completion(GOOD, usage=used(10, 5, total_tokens=1010)))
    chat, meter = make_chat(budget=0.05, name="gpt-4.1", max_tokens=20), Meter()
    for number in range(10):
        with suppress(Failure):
            ask(chat, f"Question: {number}?", meter)
    spent = meter.usage["answer"]
    assert spent.completion_tokens == 1000 * spent.calls and spent.overrun_calls == spent.calls
    assert 0.008 * spent.calls < Ledger().total() <= 0.05


def test_asking_stops_once_the_endpoint_is_plainly_down(make_chat, server):
    chat = make_chat(concurrency=4)
    ask(chat)
    server.script = lambda request: DROP
    kinds = in_flight(range(200), lambda number: kind_of(lambda: ask(chat, str(number))), chat.slots)
    assert set(kinds) == {"connection_error"} and len(server.calls) < 50
    assert ask(make_chat()) == {"working": "looked", "answer": "7"}, "the cache still answers"


def test_a_restart_is_outlasted(make_chat, server):
    chat, server.script = make_chat(), failing(DROP, times=17)
    assert [kind_of(lambda number=number: ask(chat, str(number))) for number in range(2)] == ["connection_error"] * 2
    assert ask(chat, "2") == ask(chat, "3") == GOOD


def test_a_length_ending_just_short_of_the_limit_is_a_cut_off(server, make_chat):
    server.script = failing(completion('{"working": "a', "length", used(20, 99)))
    assert kind_of(lambda: ask(make_chat(max_tokens=100))) == "cut_off" and len(server.calls) <= 3


def test_a_filtered_reply_is_not_asked_for_again(server, make_chat):
    server.script = failing(completion("", "content_filter", used(20, 0)))
    assert kind_of(lambda: ask(make_chat())) == "filtered" and len(server.calls) == 1


def test_a_wait_that_is_asked_for_in_the_body_is_heard():
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "37s"}]
    assert retry_after(httpx2.Response(429, json=[{"error": {"details": details}}])) == 37


@pytest.mark.parametrize(
    ("status", "message", "advice"),
    [
        (400, "Could not finish the message because max_tokens or model output limit was reached.", "cut off"),
        (400, "Your credit balance is too low to access the Anthropic API.", "out of credit"),
        (500, "input is too large to process. increase the physical batch size", "--ubatch-size"),
        (404, "No endpoints found that can handle the requested parameters.", "`seed` to null"),
    ],
)
def test_a_fault_that_no_wait_mends_gets_its_own_advice(server, make_chat, status, message, advice):
    server.script = failing(Reply({"error": {"message": message}}, status))
    with pytest.raises((Failure, TrailbenchError), match=advice):
        ask(make_chat())


def test_cache_writes_are_billed_and_a_recorded_cost_outlives_its_price(server, make_chat, monkeypatch):
    written = used(1000, 0, prompt_tokens_details={"cache_write_tokens": 1000})
    server.script = failing(completion(GOOD, usage=written))
    chat, meter = make_chat(name="claude-haiku-4-5"), Meter()
    ask(chat, meter=meter)
    listed = prices.token_price(chat.model)
    paid = prices.cost(chat.model, meter.usage["answer"], 0, discounted=True)
    assert paid == pytest.approx(listed.cache_write / 1000) and listed.cache_write > listed.input
    monkeypatch.setattr(prices, "_listed_price", lambda *_: listed.model_copy(update={"input": 99, "cache_write": 99}))
    assert prices.cost(chat.model, meter.usage["answer"], 0, discounted=True) == paid
