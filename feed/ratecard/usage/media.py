"""Responses that are billed by what they hold: images, video, audio, pages and queries."""

from typing import Any

from ratecard.errors import InvalidUsage
from ratecard.model.note import Note
from ratecard.model.price import Json
from ratecard.usage.counts import Usage
from ratecard.usage.hosted_tools import with_svg
from ratecard.usage.normalize import read_as
from ratecard.usage.values import entries, fields_of, has_value, is_object, part, whole_number


def read(response: Json) -> Usage | None:
    """Give the counts of a media response; None for any other."""
    get = response.get
    if type(data := get("data")) is list and data and _is_image(data[0]):
        return _images(response, len(data))
    if get("object") == "video":
        return _video(response)
    if type(get("text")) is str:
        return _transcription(response)
    if get("usage_info"):
        counts = read_as("mistral", response["usage_info"])
        annotated = get("document_annotation")
        return counts._replace(options={"annotated": "true"}) if annotated else counts
    if part(response, "meta").get("billed_units"):
        return read_as("cohere", response["meta"])
    return _google(response)


def _is_image(entry: Any) -> bool:
    return is_object(entry) and not fields_of(entry).keys().isdisjoint(("b64_json", "url"))


def _units(unit: str, count: Any, **options: Any) -> Usage:
    chosen = {name: value for name, value in options.items() if value not in (None, "auto")}
    return read_as("ratecard", {unit: count, "options": chosen})


def _either(tokens: Usage, units: Usage) -> Usage:
    """Join two measures of the same work, of which a model's price uses one."""
    return tokens._replace(
        units=units.units or tokens.units,
        options=units.options or tokens.options,
        units_repeat_tokens=bool(tokens.input_tokens or tokens.output_tokens),
    )


def _images(response: Json, count: int) -> Usage:
    options = {name: response.get(name) for name in ("size", "quality")}
    tokens = Usage()
    if has_value(usage := part(response, "usage")):
        tokens = read_as("openai_images", usage)
    if response.get("svg_usage"):
        return with_svg(tokens, response)
    return _either(tokens, _units("images", count, **options))


def _video(response: Json) -> Usage:
    if response.get("status") == "failed":
        return Usage(remarks=(Note("failed_video", "a video that failed is free"),))
    if response.get("seconds") is None:
        raise _no_length("video", "video_seconds")
    return _units("video_seconds", response["seconds"], size=response.get("size"))


def _transcription(response: Json) -> Usage | None:
    usage = part(response, "usage")
    if usage.get("prompt_audio_seconds"):
        # Mistral reports a transcript's tokens, and bills only its minutes.
        return Usage(0, 0, 0, 0, 0, None, None, *read_as("mistral", usage)[7:])
    if not usage and response.get("duration") is not None:
        return _units("audio_seconds", response["duration"])
    if not usage and response.keys() <= {"text", "usage", "logprobs", "languages"}:
        raise _no_length("transcription", "audio_seconds")
    return None


def _google(response: Json) -> Usage | None:
    for key in ("generated_images", "generatedImages", "predictions"):
        images = entries(response, key)
        made = [i for i in images if i.get("image") or i.get("bytesBase64Encoded")]
        if made or (images and key != "predictions"):
            blocked = (i.get("rai_filtered_reason") or i.get("raiFilteredReason") for i in made)
            return _units("images", sum(not reason for reason in blocked))
    if "generated_videos" in response or "generatedVideos" in response:
        raise _no_length("video", "video_seconds")
    if characters := part(response, "metadata").get("billable_character_count"):
        counted = (
            part(e, "statistics").get("token_count") for e in entries(response, "embeddings")
        )
        tokens = sum(whole_number(count or 0, "statistics.token_count") for count in counted)
        return _either(Usage(tokens), _units("characters", characters))
    return None


def _no_length(what: str, unit: str) -> InvalidUsage:
    return InvalidUsage(
        f"this {what} response does not say how long it is: pass {{{unit!r}: N}} in its place"
    )
