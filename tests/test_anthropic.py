"""The real SDK against a server on the loopback interface."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from solver import Lists

KEY = "sk-ant-never-to-be-shown"
TASK = ["fit", "--example", "[1,2,3] -> [3,2,1]", "--no-rival", "--json"]
SCORES = {step.name: 10 * (step.name == "swap_ends") for step in Lists().language.steps}
PRESET = Path(__file__).parent.parent / "models/anthropic.toml"


def message(text=None, stop="end_turn"):
    content = [{"type": "text", "text": json.dumps(SCORES) if text is None else text}] * (text != "")
    usage = {"input_tokens": 1, "output_tokens": 1}
    fields = {"id": "m", "type": "message", "role": "assistant", "model": "m", "usage": usage}
    return 200, json.dumps(fields | {"content": content, "stop_reason": stop})


def error(status):
    return status, json.dumps({"type": "error", "error": {"type": "some_error", "message": f"bad key {KEY}"}})


@pytest.fixture
def server(monkeypatch, tmp_path):
    """It gives its `replies` in turn, the last for ever. A status of 0 hangs up, and None never answers."""
    over = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["content-length"])))
            httpd.requests.append((self.path, KEY in str(self.headers), body))
            status, text = httpd.replies[min(len(httpd.requests), len(httpd.replies)) - 1]
            if status is None:
                over.wait(30)
            elif status:
                self.send_response(status)
                self.send_header("content-type", "text/html" if text.startswith("<") else "application/json")
                self.send_header("retry-after", "3600")
                self.end_headers()
                self.wfile.write(text.encode())

        def log_message(self, *arguments):
            pass

    httpd = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    httpd.requests, httpd.replies = [], [message()]
    for name in [name for name in os.environ if name.startswith("ANTHROPIC") or name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("ANTHROPIC_BASE_URL", f"http://127.0.0.1:{httpd.server_port}")
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    monkeypatch.setattr("solver.models.claude._FIRST_WAIT", 0.001)
    threading.Thread(target=httpd.serve_forever, args=[0.01], daemon=True).start()
    yield httpd
    over.set()
    httpd.shutdown()
    httpd.server_close()


def test_the_request_and_its_scores(command, server):
    answer = command(*TASK, "--order", PRESET, "--model", "claude-other", "--record", "s.json").json
    assert (answer["order"], answer["rule"]) == ("anthropic", "swap_ends")
    [(path, key, body)] = server.requests
    assert (path, key, body["model"]) == ("/v1/messages", True, "claude-other")
    assert body["output_config"]["format"]["schema"]["required"] == list(SCORES)
    assert json.loads(body["messages"][0]["content"])["examples"] == ["[1, 2, 3] -> [3, 2, 1]"]
    assert json.loads(Path("s.json").read_text()) == {"format": 1, "scores": {k: v / 10 for k, v in SCORES.items()}}


STOPS = "max_tokens model_context_window_exceeded refusal schema_enforcement_failed stop_sequence pause_turn tool_use"
FAILURES = [
    *((message(stop=stop), 1, stop) for stop in STOPS.split()),
    (message(stop=KEY), 1, "not a finished message"),
    (message(""), 1, "JSONDecodeError"),
    (message('{"reverse": 1'), 1, "JSONDecodeError"),
    (message('{"reverse": 1}'), 1, "schema"),
    (message(json.dumps(SCORES | {"reverse": 11})), 1, "schema"),
    ((200, "{broken"), 1, "JSONDecodeError"),
    ((200, "<html>hello</html>"), 1, "not a finished message"),
    (error(400), 1, "BadRequestError (400)"),
    (error(401), 1, "AuthenticationError (401)"),
    (error(408), 3, "(408)"),
    (error(409), 3, "(409)"),
    (error(429), 3, "RateLimitError (429)"),
    (error(500), 3, "InternalServerError (500)"),
    (error(529), 3, "OverloadedError (529)"),
    ((0, ""), 3, "APIConnectionError"),
]


@pytest.mark.parametrize(("reply", "requests", "cause"), FAILURES, ids=[failure[2] for failure in FAILURES])
def test_a_failure_leaves_the_default_order(command, server, reply, requests, cause):
    server.replies = [reply]
    outcome = command(*TASK, "--order", "anthropic")
    assert (outcome.status, outcome.json["order"], outcome.json["cost"], len(server.requests)) == (
        0,
        "default",
        1,
        requests,
    )
    assert cause in outcome.json["notes"][0] and KEY not in outcome.out + outcome.err


def test_a_passing_error_is_tried_again(command, server):
    server.replies = [error(529), message()]
    assert command(*TASK, "--order", "anthropic").json["order"] == "anthropic"


def test_the_deadline(command, server, file):
    server.replies = [(None, "")]
    answer = command(*TASK, "--order", file('order = "anthropic"\ndeadline = 0.2', "p.toml")).json
    assert (answer["status"], answer["order"]) == ("optimal", "default")
    assert "deadline" in answer["notes"][0] or "APITimeoutError" in answer["notes"][0]


def test_nothing_is_sent_unless_it_is_named_and_has_a_key(command, server, monkeypatch):
    assert command(*TASK).json["order"] == "default" and command(*TASK, "--order", "learned").status == 0
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    outcome = command(*TASK, "--order", "anthropic")
    assert (outcome.status, server.requests) == (2, []) and "ANTHROPIC_API_KEY" in outcome.err
