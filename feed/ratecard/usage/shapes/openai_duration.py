"""OpenAI's transcription models that bill by the length of the audio."""

from ratecard.errors import InvalidUsage
from ratecard.model.price import Json
from ratecard.usage.shape import Shape


def _adjust(found: Json, usage: Json, model: str | None) -> None:
    if usage.get("type") != "duration":
        raise InvalidUsage("cannot tell how seconds is billed: give audio_seconds or video_seconds")


SHAPE = Shape("openai_duration", {"seconds": "audio_seconds", "type": "kept"}, adjust=_adjust)
