"""A client for OpenAI-compatible servers (vLLM, llama.cpp, Ollama) that asks for JSON and caches good replies."""

import json
import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from sectionwise.errors import SectionwiseError, UsageError
from sectionwise.runtime.files import value_hash, write_text

RETRIES = 2


@dataclass(frozen=True)
class Reply:
    """The parsed answer, or what was wrong with it, and how long the server took."""

    answer: Any
    problem: str | None
    seconds: float


class LlmClient:
    """The address has no default. The key is read from the environment and goes nowhere but to that address."""

    def __init__(self, url: str | None, model: str | None, cache: Path, *, timeout: float = 300) -> None:
        import openai

        self.url = url or os.environ.get("SECTIONWISE_LLM_URL") or ""
        self.model = model or os.environ.get("SECTIONWISE_LLM_MODEL") or ""
        if not self.url or not self.model:
            raise UsageError(
                "A language model needs a server and a model name: give --llm-url and --llm-model, "
                "or set SECTIONWISE_LLM_URL and SECTIONWISE_LLM_MODEL."
            )
        check_address(self.url)
        if timeout <= 0:
            raise UsageError("The language model's time-out must be above zero.")
        key = os.environ.get("SECTIONWISE_LLM_KEY") or os.environ.get("OPENAI_API_KEY") or "none"
        self._client = openai.OpenAI(base_url=self.url, api_key=key, timeout=timeout, max_retries=RETRIES)
        self._cache = cache

    def ask(
        self, system: str, user: str, schema: dict[str, Any], *, max_tokens: int, fault: Callable[[Any], str | None]
    ) -> Reply:
        """Ask once. `fault` says what is wrong with a parsed answer, since not every server enforces a schema."""
        request = {
            "model": self.model,
            "messages": [{"role": "system", "content": system}, {"role": "user", "content": user}],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "schema": schema, "strict": True},
            },
            "temperature": 0,
            "max_tokens": max_tokens,
        }
        stored = self._cache / f"{value_hash([self.url, request])}.json"
        if stored.exists():
            return Reply(problem=None, **json.loads(stored.read_bytes()))
        started = time.perf_counter()
        answer, problem = self._send(request)
        seconds = time.perf_counter() - started
        if problem := problem or fault(answer):
            return Reply(None, problem, seconds)
        write_text(stored, json.dumps({"answer": answer, "seconds": seconds}))
        return Reply(answer, None, seconds)

    def _send(self, request: dict[str, Any]) -> tuple[Any, str | None]:
        """A fault that every request would meet ends the run. The server's words are left out: they may quote a key."""
        import openai

        try:
            choice = self._client.chat.completions.create(**request).choices[0]
            if choice.finish_reason == "length":
                return None, "incomplete reply (cut off at the token limit)"
            return json.loads(choice.message.content), None
        except openai.APITimeoutError:
            return None, f"no reply (timed out {RETRIES + 1} times)"
        except openai.APIConnectionError:
            raise SectionwiseError(f"Cannot reach {self.url}: start the server, or check its address.") from None
        except (openai.AuthenticationError, openai.PermissionDeniedError):
            raise SectionwiseError(f"{self.url} refused the key: set SECTIONWISE_LLM_KEY.") from None
        except openai.NotFoundError:
            raise SectionwiseError(
                f"{self.url} does not serve {self.model!r}: check the name, and that the address ends in /v1."
            ) from None
        except openai.APIStatusError as error:
            hint = ", perhaps past the model's context length" if error.status_code == 400 else ""
            return None, f"no reply (HTTP {error.status_code}{hint})"
        except (ValueError, TypeError, AttributeError, IndexError):
            return None, "malformed reply (not JSON)"


def check_address(url: str) -> None:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise UsageError("The language model's address must look like http://localhost:8080/v1.")
    if parts.username or parts.password or parts.query:
        raise UsageError("Keep credentials out of the language model's address: set SECTIONWISE_LLM_KEY instead.")
