"""Why a command that writes a store wrote nothing."""

from ratecard.wording.prices import counted


class BuildError(Exception):
    """The message names the cause and the place."""


class BadRequest(BuildError):
    """The command was asked for something that does not exist, such as an unknown source."""


class FeedRefused(BuildError):
    """The feed gates failed."""

    def __init__(self, faults: list[str]) -> None:
        super().__init__(f"the feed gates found {counted(len(faults), 'fault')}")
        self.faults = faults
