"""Each fault ends in a retry or a typed failure, and only what lasts is cached."""

import time
from pathlib import Path

import pytest

from support.chatting import GOOD, KEY, ask, failing
from support.scripted import DROP, Reply, completion, is_probe, text_of
from trailbench.errors import Failure, TrailbenchError
from trailbench.models.billing.meter import Meter
from trailbench.models.concurrency import in_flight

PASSING = {
    "429": (Reply({"error": {"message": "slow down"}}, 429), "rate_limited"),
    "5xx": (Reply(b"<html>Bad gateway</html>", 502), "server_error"),
    "5xx that names the context": (
        Reply({"error": {"message": "Context size has been exceeded."}}, 500),
        "server_error",
    ),
    "dropped": (DROP, "connection_error"),
    "error in a 200": (Reply({"error": {"message": "upstream failed", "code": 502}}), "server_error"),
    "body is not JSON": (Reply(b'{"choices": [{"mess'), "server_error"),
    "no choices": (Reply({"choices": []}), "server_error"),
    "invalid JSON": (completion("Sure! The answer is 7."), "invalid_reply"),
    "wrong fields": (completion({"answer": 7}), "invalid_reply"),
    "no content": (Reply({"choices": [{"message": {"content": None}}]}), "invalid_reply"),
}
PERMANENT = {
    "cut off": (completion('{"working": "on and on', "length"), "cut_off"),
    "vLLM overflow": (
        Reply({"error": {"message": "This model's maximum context length is 9"}}, 400),
        "context_overflow",
    ),
    "llama.cpp overflow": (Reply({"error": {"type": "exceed_context_size_error"}}, 400), "context_overflow"),
}


@pytest.mark.parametrize("fault", [*PASSING, "cut off"])
def test_a_fault_is_retried(make_chat, server, fault):
    server.script = failing((PASSING | PERMANENT)[fault][0], times=2)
    assert ask(make_chat()) == ask(make_chat()) == GOOD
    assert len(server.calls) == 3


@pytest.mark.parametrize("fault", PASSING)
def test_a_passing_fault_is_typed_and_not_cached(make_chat, server, fault):
    server.script = failing(PASSING[fault][0])
    with pytest.raises(Failure) as failure:
        ask(make_chat())
    assert failure.value.kind == PASSING[fault][1]
    server.script = failing(None, times=0)
    assert ask(make_chat()) == GOOD


@pytest.mark.parametrize("fault", PERMANENT)
def test_a_lasting_failure_is_cached_until_the_setting_changes(make_chat, server, fault):
    server.script = failing(PERMANENT[fault][0])
    for _ in range(2):
        with pytest.raises(Failure) as failure:
            ask(make_chat())
        assert failure.value.kind == PERMANENT[fault][1]
        server.script = failing(None, times=0)
    assert ask(make_chat(**{"max_tokens": 2000} if fault == "cut off" else {"context": 32000})) == GOOD


def test_a_time_out(make_chat, server):
    chat = make_chat(timeout=1, retries=1)
    server.script = lambda request: None if is_probe(request) else time.sleep(3)
    with pytest.raises(Failure) as failure:
        ask(chat)
    assert (failure.value.kind, len(server.calls)) == ("timeout", 2)


def test_retry_after_is_honoured(make_chat, server):
    times, script = [], failing(Reply({}, 429, {"Retry-After": "1"}), times=1)
    server.script = lambda request: times.append(time.monotonic()) or script(request)
    assert ask(make_chat()) == GOOD
    assert times[-1] - times[-2] >= 1


def test_missing_usage_is_estimated_and_marked(make_chat, server):
    server.script, meter = failing(completion(GOOD)), Meter()
    ask(make_chat(), meter=meter)
    assert meter.usage["answer"].estimated_calls == 1 and meter.usage["answer"].prompt_tokens > 0


def test_second_attempts_are_metered_and_a_hit_keeps_the_original_usage(make_chat, server):
    usage = {"prompt_tokens": 100, "completion_tokens": 50, "prompt_tokens_details": {"cached_tokens": 64}}
    server.script = failing(completion("oops", usage=usage), times=1)
    first, again = Meter(), Meter()
    ask(make_chat(), meter=first)
    ask(make_chat(base_url=f"{server.url}/elsewhere", timeout=5, api_key_env="NOT_SET"), meter=again)
    assert first == again
    used = first.usage["answer"]
    assert (used.calls, used.cached_tokens, used.completion_tokens) == (2, 64, 60) and used.seconds > 0


@pytest.mark.parametrize("change", [{"name": "other"}, {"revision": "2"}, {"seed": 1}, {"temperature": 1}])
def test_the_key_covers_model_and_sampling(make_chat, server, change):
    ask(make_chat())
    ask(make_chat(**change))
    assert len(server.calls) == 2


def test_a_damaged_entry_is_asked_again(make_chat, server):
    ask(make_chat())
    (entry,) = Path("cache").rglob("*.json")
    entry.write_bytes(entry.read_bytes()[:20])
    assert ask(make_chat()) == GOOD and len(server.calls) == 2


def test_identical_calls_in_flight_are_made_once(make_chat, server):
    server.delay, chat = 0.2, make_chat()
    assert in_flight(range(8), lambda _: ask(chat), lambda: 8) == [GOOD] * 8
    assert len(server.calls) == 1


def test_calls_run_side_by_side_and_share_the_clock(make_chat, server):
    chat, meter = make_chat(concurrency=4), [Meter() for _ in range(13)]
    server.delay = 0.3
    start = time.perf_counter()
    in_flight(range(13), lambda number: ask(chat, f"Question: {number}?", meter[number]), chat.slots)
    assert server.most_in_flight == 4
    assert sum(each.usage["answer"].busy_seconds for each in meter) < time.perf_counter() - start
    assert sum(each.usage["answer"].seconds for each in meter) > 13 * 0.3


@pytest.mark.parametrize(("status", "message"), [(401, "refused the API key"), (402, "out of credit")])
def test_a_wrong_key_stops_at_once_and_is_not_repeated(make_chat, server, monkeypatch, status, message):
    monkeypatch.setenv("MY_KEY", KEY)
    server.script = lambda request: Reply({"error": {"message": f"Incorrect API key provided: {KEY}"}}, status)
    chat = make_chat(api_key_env="MY_KEY")
    with pytest.raises(TrailbenchError, match=message) as error:
        in_flight(range(50), lambda number: ask(chat, str(number)), chat.slots)
    assert KEY not in str(error.value) and server.keys == [f"Bearer {KEY}"]


def test_only_the_named_key_is_sent(make_chat, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    ask(make_chat())
    assert KEY not in "".join(server.keys)
    with pytest.raises(TrailbenchError, match="environment variable MY_KEY"):
        ask(make_chat(api_key_env="MY_KEY"), "another")


def test_one_probe_serves_the_run(make_chat, server):
    ask(make_chat(), "Question: one?")
    ask(make_chat(), "Question: two?")
    assert list(map(is_probe, server.seen)) == [True, False, False]


def test_an_endpoint_that_ignores_schemas_needs_them_in_the_prompt(make_chat, server):
    def obeys_only_the_prompt(request):
        if "follows this schema" not in text_of(request):
            return completion("Hello!")
        return completion('```json\n{"probe": "pebble"}\n```' if is_probe(request) else GOOD)

    server.script = obeys_only_the_prompt
    with pytest.raises(TrailbenchError, match="schemas: prompted"):
        ask(make_chat())
    assert ask(make_chat(schemas="prompted")) == GOOD


def test_an_endpoint_that_is_down_says_so(make_chat, server):
    server.script = lambda request: DROP
    with pytest.raises(Failure, match="Check that it is up"):
        ask(make_chat())


def test_a_request_suits_a_reasoning_model(make_chat, server):
    ask(make_chat(temperature=None, seed=None, extra_body={"reasoning_effort": "low"}))
    assert set(server.calls[0]) == {"model", "messages", "max_completion_tokens", "response_format", "reasoning_effort"}
