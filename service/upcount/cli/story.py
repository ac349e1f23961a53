"""Telling a fight in the terminal, line by line."""

from upcount.cli.terminal import say


class Story:
    """Prints each line under a heading for the count or round that it belongs to."""

    def __init__(self) -> None:
        self._moment = ""

    def line(self, moment: str, text: str, style: str = "") -> None:
        self.reach(moment)
        say(f"  {text}", style)

    def reach(self, moment: str) -> None:
        if moment != self._moment:
            self._moment = moment
            say()
            say(moment, "bold cyan")
