"""Why a build wrote nothing."""


class BuildError(Exception):
    """The message names the cause and the place."""


class BadRequest(BuildError):
    """The build was asked for something that does not exist, such as an unknown source."""


class FeedRefused(BuildError):
    """The feed gates failed."""

    def __init__(self, faults: list[str]) -> None:
        super().__init__(f"the feed gates found {len(faults):,} fault{'s' * (len(faults) > 1)}")
        self.faults = faults
