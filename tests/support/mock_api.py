"""A model that follows a script, served on loopback in the shape of the Messages API.

    with MockAPI([bash("ls"), ("Read", {"file_path": path})]) as api:
        ...  # run the client with api.environment()

The model makes one scripted call in each turn, and says "Finished." when none is left.
"""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_USAGE = {"input_tokens": 1, "output_tokens": 1}


def bash(command):
    return "Bash", {"command": command}


class MockAPI(ThreadingHTTPServer):
    def __init__(self, calls):
        super().__init__(("127.0.0.1", 0), _Endpoint)
        self.call_ids = [f"toolu_{self.server_port}_{number}" for number in range(len(calls))]
        self.requests = []  # the body of every request for a message, in order
        self._unsent = [
            {"type": "tool_use", "id": call_id, "name": name, "input": tool_input}
            for call_id, (name, tool_input) in zip(self.call_ids, calls)
        ]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def environment(self):
        """The variables that point the client here and nowhere else."""
        return {
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{self.server_port}",
            "ANTHROPIC_API_KEY": "not-a-key",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def tool_results(self):
        """What the model was told about each call, as text, by the call's id."""
        contents = (message["content"] for request in self.requests for message in request["messages"])
        blocks = (block for content in contents if isinstance(content, list) for block in content)
        return {block["tool_use_id"]: _text(block["content"]) for block in blocks if block["type"] == "tool_result"}

    def next_block(self, request):
        self.requests.append(request)
        # A request that offers no tools is a side question of the client's, such as a title for the session.
        return self._unsent.pop(0) if self._unsent and request.get("tools") else {"type": "text", "text": "Finished."}


class _Endpoint(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.split("?")[0] != "/v1/messages":
            self.send_error(404)
            return
        block = self.server.next_block(request)
        message = {
            "type": "message",
            "id": f"msg_{self.server.server_port}_{len(self.server.requests)}",
            "role": "assistant",
            "model": request["model"],
            "content": [block],
            "stop_reason": "tool_use" if block["type"] == "tool_use" else "end_turn",
            "usage": _USAGE,
        }
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if request.get("stream") else "application/json")
        self.end_headers()
        self.wfile.write((_streamed(message) if request.get("stream") else json.dumps(message)).encode())

    def log_message(self, *_):
        """Keep the tests' output clean."""


def _streamed(message):
    (block,) = message["content"]
    if block["type"] == "tool_use":
        opening, delta = (
            {**block, "input": {}},
            {"type": "input_json_delta", "partial_json": json.dumps(block["input"])},
        )
    else:
        opening, delta = {**block, "text": ""}, {"type": "text_delta", "text": block["text"]}
    events = [
        {"type": "message_start", "message": {**message, "content": [], "stop_reason": None}},
        {"type": "content_block_start", "index": 0, "content_block": opening},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": message["stop_reason"]}, "usage": _USAGE},
        {"type": "message_stop"},
    ]
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


def _text(content):
    return content if isinstance(content, str) else "\n".join(block.get("text", "") for block in content)
