"""A model that follows a script, served on loopback in three shapes: Responses, Chat Completions and Gemini's.

A step of the script is a tool's name and its arguments; a string for arguments is a free-form call. The model takes one
step in each turn, and says FINISHED when none is left.
"""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

FINISHED = "Nothing is left to do."


class ScriptedModel(ThreadingHTTPServer):
    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Endpoint)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.turns = []  # the body of each request that belongs to the conversation
        self._script = script

    def __enter__(self):
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.05}, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def step_for(self, request):
        """The next call's id, name and arguments. It counts the results so far, so that a retry skips nothing."""
        offers_tools = request.get("tools") or "additional_tools" in json.dumps(request.get("input"))
        is_side_question = not offers_tools or "format" in request.get("text", {})
        if is_side_question:
            return None
        self.turns.append(request)
        done = len(self.results)
        return (f"step{done}", *self._script[done]) if done < len(self._script) else None

    @property
    def results(self):
        """What the model has been told about each step, as text."""
        request = self.turns[-1] if self.turns else {}
        told = [item["output"] for item in request.get("input", ()) if "output" in item]
        told += [message["content"] for message in request.get("messages", ()) if message["role"] == "tool"]
        parts = (part for content in request.get("contents", ()) for part in content["parts"])
        told += [part["functionResponse"]["response"] for part in parts if "functionResponse" in part]
        return [each if isinstance(each, str) else json.dumps(each) for each in told]


class _Endpoint(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        shape = _responses if "/responses" in self.path else _chat if "/chat/" in self.path else _gemini
        events = [json.dumps(event) for event in shape(self.server.step_for(request))]
        if shape is _chat:
            events.append("[DONE]")
        is_streamed = request.get("stream") or "alt=sse" in self.path
        body = ("".join(f"data: {event}\n\n" for event in events) if is_streamed else events[0]).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if is_streamed else "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        """Keep the tests' output clean."""


def _responses(step):
    call_id, name, arguments = step or ("end", None, None)
    if not step:
        text = [{"type": "output_text", "text": FINISHED}]
        item = {"type": "message", "id": "message", "role": "assistant", "content": text}
    elif isinstance(arguments, str):
        item = {"type": "custom_tool_call", "call_id": call_id, "name": name, "input": arguments}
    else:
        item = {"type": "function_call", "call_id": call_id, "name": name, "arguments": json.dumps(arguments)}
    response = {"id": f"response-{call_id}"}
    yield {"type": "response.created", "response": response}
    yield {"type": "response.output_item.done", "output_index": 0, "item": item}
    yield {"type": "response.completed", "response": {**response, "status": "completed", "output": [item]}}


def _chat(step):
    said = {"content": FINISHED}
    if step:
        call_id, name, arguments = step
        function = {"name": name, "arguments": json.dumps(arguments)}
        said = {"tool_calls": [{"index": 0, "id": call_id, "type": "function", "function": function}]}
    chunk = {"id": "completion", "object": "chat.completion.chunk", "created": 1, "model": "scripted"}
    yield {**chunk, "choices": [{"index": 0, "delta": {"role": "assistant", **said}}]}
    ending = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if step else "stop"}
    yield {**chunk, "choices": [ending], "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}}


def _gemini(step):
    part = {"functionCall": dict(zip(("id", "name", "args"), step))} if step else {"text": FINISHED}
    yield {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
