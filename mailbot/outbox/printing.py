"""Letters that the assistant renders while later ones are worked out. They reach the outbox in their order."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future

from mailbot.assistant import Assistant

Render = Callable[[], bytes]
# It is given the letter's bytes, or None if it must render them itself.
Finish = Callable[[bytes | None], None]

_AT_ONCE, _MOST_OUT = 20, 5


class PrintQueue:
    def __init__(self, assistant: Assistant) -> None:
        self._assistant = assistant
        self._gathered: list[tuple[Render | None, Finish]] = []
        self._out: deque[tuple[Future[list[bytes | None]], tuple[Finish, ...]]] = deque()

    def add(self, render: Render | None, finish: Finish) -> None:
        self._gathered.append((render, finish))
        if len(self._gathered) >= _AT_ONCE:
            self._hand_over(leaving=_MOST_OUT)

    def finish_all(self) -> None:
        self._hand_over(leaving=0)

    def _hand_over(self, leaving: int) -> None:
        if self._gathered:
            (renders, finishes), self._gathered = zip(*self._gathered, strict=True), []
            self._out.append((self._assistant.do(renders), finishes))
        while len(self._out) > leaving:
            rendered, finishes = self._out.popleft()
            for finish, raw in zip(finishes, rendered.result(), strict=True):
                finish(raw)
