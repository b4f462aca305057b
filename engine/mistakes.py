"""The exceptions that are the user's to mend, not the owner's."""


class Mistake(ValueError):
    """Something typed that cannot be used. The message is written for whoever typed it."""


class Misspelt(Mistake):
    """A mistake that is probably mended by putting `meant` in the place of `typed`."""

    def __init__(self, cause: str, typed: str, meant: str | None) -> None:
        super().__init__(cause)
        self.typed, self.meant = typed, meant


class Incomplete(Misspelt):
    """Something is missing that only the writer knows, so `meant` shows the form and is no correction."""


class Misplaced(Mistake):
    """`typed` belongs in an `order` of its own, which may buy `ap` for the one that it was written in."""

    def __init__(self, cause: str, typed: str, order: str, ap: int = 0) -> None:
        super().__init__(cause)
        self.typed, self.order, self.ap = typed, order, ap
