"""The response of a test client: Django's, Flask's or Starlette's. None of them is imported."""

import io
from collections.abc import AsyncIterable
from typing import Any

from robots_lint.errors import InputError
from robots_lint.files.unpacking import unpacked
from robots_lint.live.response import MOST_REDIRECTS, WHAT, HttpAnswer, Response, answer_of, response_of
from robots_lint.sources.reading import LIMIT

LABEL = "<response>"
# The hosts that these clients say they ask, and from which a view may build its Sitemap line.
ORIGINS = tuple(f"{scheme}://{host}" for scheme in ("http", "https") for host in ("localhost", "testserver"))


def read_client_response(response: Any) -> Response:
    if not (hasattr(response, "status_code") and hasattr(response, "headers")):
        raise TypeError(f"expected the response of a test client, not {type(response).__name__}")
    last = _answer(response)
    # Django keeps the first, and Flask and Starlette the second.
    hops = [answer_of(status, [("location", url)]) for url, status in getattr(response, "redirect_chain", ())]
    hops += map(_answer, getattr(response, "history", ()))
    if last.is_redirect and len(hops) < MOST_REDIRECTS:
        raise InputError(
            f"the response is a redirect to {last.quoted_location}, so it does not show the rules; "
            "pass follow=True to Django's client, or follow_redirects=True to another"
        )
    body = _body(response) if last.is_success else b""
    if last.is_compressed:  # only Starlette's client unpacks
        with unpacked(io.BytesIO(body), LABEL, LIMIT, WHAT) as stream:
            body = stream.read()
    return response_of([*hops, last], body, LABEL)


def _answer(response: Any) -> HttpAnswer:
    return answer_of(response.status_code, response.headers.items())


def _body(response: Any) -> bytes:
    if hasattr(response, "get_data"):  # Flask
        return bytes(response.get_data())
    if hasattr(response, "streaming_content"):  # Django
        return _streamed_by_django(response)
    if hasattr(response, "read"):  # Starlette
        return bytes(response.read())
    return bytes(response.content)


def _streamed_by_django(response: Any) -> bytes:
    chunks = response.streaming_content
    if isinstance(chunks, AsyncIterable):
        import asyncio
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(1) as executor:  # the test itself may run in an event loop
            chunks = executor.submit(asyncio.run, _gathered(chunks)).result()
    body = b"".join(chunks)
    if not body and response.headers.get("content-length") != "0":
        raise InputError("the streamed response is empty, or has been read already; pass a fresh one")
    response.streaming_content = [body]  # for the rest of the test
    return body


async def _gathered(chunks: AsyncIterable[bytes]) -> list[bytes]:
    return [chunk async for chunk in chunks]
