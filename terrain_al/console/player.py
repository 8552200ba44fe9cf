"""Pausing and stepping the log that the frames come from."""

import threading

VERBS = ('pause', 'play', 'step')


class Player:
    """What the page has asked of a log. Whoever plays the log asks `advances` before each frame."""

    def __init__(self) -> None:
        self.paused = False
        self._steps = threading.Semaphore(0)

    @property
    def present(self) -> bool:
        """Whether there is a log."""
        return True

    def obey(self, verb: str) -> None:
        """Carry out one of VERBS. A step also pauses."""
        self.paused = verb != 'play'
        if verb == 'step':
            self._steps.release()

    def advances(self) -> bool:
        """Tell whether to go on to the next frame."""
        return self._steps.acquire(blocking=False) or not self.paused
