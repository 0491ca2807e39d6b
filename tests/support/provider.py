"""A loopback stand-in for the OpenAI and Anthropic APIs."""

import gzip
import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

CHAT_USAGE = {
    "prompt_tokens": 1000,
    "completion_tokens": 50,
    "total_tokens": 1050,
    "prompt_tokens_details": {"cached_tokens": 600},
}
RESPONSES_USAGE = {
    "input_tokens": 1000,
    "output_tokens": 50,
    "input_tokens_details": {"cached_tokens": 600},
}
MESSAGES_USAGE = {"input_tokens": 400, "output_tokens": 50, "cache_read_input_tokens": 600}


def chat(body):
    head = {"id": "c", "created": 1, "model": body["model"]}
    message = {"role": "assistant", "content": "Hello"}
    choice = {"index": 0, "finish_reason": "stop"}
    whole = head | {"choices": [choice | {"message": message}], "usage": CHAT_USAGE}
    head["object"] = "chat.completion.chunk"
    events = [
        head | {"choices": [{"index": 0, "delta": message}]},
        head | {"choices": [choice | {"delta": {}}]},
    ]
    if body.get("stream_options", {}).get("include_usage"):
        events.append(head | {"choices": [], "usage": CHAT_USAGE})
    return whole, [*events, "[DONE]"]


def responses(body):
    begun = {"id": "r", "object": "response", "model": body["model"], "output": [], "usage": None}
    begun |= {name: body[name] for name in ("instructions", "user", "metadata") if name in body}
    whole = begun | {"status": "completed", "usage": RESPONSES_USAGE}
    return whole, [
        {"type": "response.created", "response": begun},
        {"type": "response.in_progress", "response": begun},
        {"type": "response.completed", "response": whole},
    ]


def messages(body):
    begun = {"id": "m", "type": "message", "role": "assistant", "content": []}
    begun |= {"model": body.get("model", "claude-acme"), "usage": MESSAGES_USAGE}
    text = {"type": "text", "text": "Hello"}
    return begun | {"content": [text], "stop_reason": "end_turn"}, [
        {
            "type": "message_start",
            "message": begun | {"usage": MESSAGES_USAGE | {"output_tokens": 1}},
        },
        {"type": "content_block_start", "index": 0, "content_block": text},
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "delta": {"stop_reason": "end_turn"},
            "usage": {"output_tokens": 50, "input_tokens": None},
        },
        {"type": "message_stop"},
    ]


def embeddings(body):
    data = [{"index": 0, "embedding": [0.5]}]
    return {"model": body["model"], "data": data, "usage": {"prompt_tokens": 1000}}, []


ANSWERS = {
    "/completions": chat,
    "/responses": responses,
    "/messages": messages,
    "/invoke": messages,
    ":rawPredict": messages,
    "/embeddings": embeddings,
    "": lambda body: ({"input_tokens": 777, "data": []}, []),
}


def spelled(event):
    if isinstance(event, str):
        return f"data: {event}\n\n"
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def do_POST(self):
        server = self.server
        sent = self.rfile.read(int(self.headers.get("content-length", 0)))
        body = json.loads(sent) if sent.startswith(b"{") else {}
        server.requests.append(body)
        server.open.wait()
        fault = server.faults.pop(0) if server.faults else None
        path = self.path.partition("?")[0]
        whole, events = next(make for end, make in ANSWERS.items() if path.endswith(end))(body)
        if fault == "hang up":
            return
        if fault == "error event":
            events = [events[0], {"type": "error", "error": {"message": "overloaded"}}]
        if fault == "no usage":
            whole, events = whole | {"usage": None}, [e for e in events if "usage" not in e]
        if isinstance(fault, dict):
            whole |= fault
        streams = body.get("stream") and not isinstance(fault, int)
        data = ("".join(map(spelled, events)) if streams else json.dumps(whole)).encode()
        self.send_response(fault if isinstance(fault, int) else 200)
        if fault == "crlf and gzip":
            data = gzip.compress(data.replace(b"\n", b"\r\n"))
            self.send_header("content-encoding", "gzip")
        self.send_header("content-type", "text/event-stream" if streams else "application/json")
        self.send_header("content-length", str(len(data)))
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(data[: len(spelled(events[0])) + 9] if fault == "cut" else data)

    do_GET = do_POST


class Provider(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self.faults = []  # one for each of the next requests: a status, fields or a fault's name
        self.open = threading.Event()  # clear it to hold answers back
        self.open.set()


@contextmanager
def running_provider():
    with Provider() as provider:
        threading.Thread(target=provider.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield provider
        finally:
            provider.open.set()
            provider.shutdown()
