"""Usage as each library's own classes hold it."""

from decimal import Decimal
from importlib import import_module

from ratecard import Usage, normalize_usage
from support.optional import skip_unless_required

CACHED = Usage(11_000, 100, cache_read_tokens=10_000, cache_write_tokens=2000)


def library(name):
    try:
        return import_module(name)
    except ModuleNotFoundError:
        skip_unless_required("PEERS", f"needs {name}: pip install -e '.[sdks]'")


def test_langchain():
    usage = {
        "input_tokens": 13_000,
        "output_tokens": 100,
        "total_tokens": 13_100,
        "input_token_details": {"cache_read": 10_000, "cache_creation": 2000},
    }
    message = library("langchain_core.messages").AIMessage("Hello", usage_metadata=usage)
    assert normalize_usage(message) == normalize_usage(message.usage_metadata) == CACHED


def test_genai_prices_holds_its_writes_in_the_input():
    counts = {"output_tokens": 100, "cache_read_tokens": 10_000, "cache_write_tokens": 2000}
    assert normalize_usage(library("genai_prices").Usage(input_tokens=13_000, **counts)) == CACHED


def test_pydantic_ai():
    usage = library("pydantic_ai.usage")
    counts = {"cache_read_tokens": 10_000, "cache_write_tokens": 2000, "output_tokens": 100}
    assert normalize_usage(usage.RequestUsage(input_tokens=13_000, **counts)) == CACHED
    run = usage.RunUsage(input_tokens=13_000, requests=3, **counts)
    assert normalize_usage(run) == CACHED._replace(requests=3)


def test_opentelemetry():
    tracer = library("opentelemetry.sdk.trace").TracerProvider().get_tracer("test")
    counts = {
        "input_tokens": 13_000,
        "output_tokens": 100,
        "cache_read.input_tokens": 10_000,
        "cache_creation.input_tokens": 2000,
    }
    span = tracer.start_span("chat", attributes={f"gen_ai.usage.{k}": n for k, n in counts.items()})
    span.set_attribute("gen_ai.request.max_tokens", 4096)
    assert normalize_usage(span.attributes) == CACHED


def test_gemini_live():
    types = library("google.genai.types")
    spoken = [types.ModalityTokenCount(modality="AUDIO", token_count=50)]
    usage = types.UsageMetadata(
        prompt_token_count=100, response_token_count=50, response_tokens_details=spoken
    )
    message = types.LiveServerMessage(usage_metadata=usage)
    assert normalize_usage(message) == Usage(100, 50, output_audio_tokens=50)


def test_gemini_interactions():
    usage = library("google.genai.interactions").Usage(
        total_input_tokens=1000,
        total_output_tokens=100,
        initial_input_tokens=1000,
        grounding_tool_count=[{"type": "google_search", "count": 3}],
    )
    found = normalize_usage(usage)
    assert (found[:2], [note.code for note in found.notes]) == ((1000, 100), ["hosted_tool"])


def test_mistral():
    models = library("mistralai.client.models")
    usage = models.UsageInfo(prompt_tokens=100, completion_tokens=5, total_tokens=105)
    assert normalize_usage(usage) == Usage(100, 5)
    pages = models.OCRResponse(pages=[], model="ocr", usage_info={"pages_processed": 12})
    assert normalize_usage(pages).units == {"pages": 12}


def test_cohere():
    cohere = library("cohere")
    usage = cohere.Usage(
        billed_units=cohere.UsageBilledUnits(input_tokens=400, output_tokens=100),
        tokens=cohere.UsageTokens(input_tokens=2100, output_tokens=130),
    )
    assert normalize_usage(usage) == Usage(400, 100)
    meta = cohere.ApiMeta(billed_units=cohere.ApiMetaBilledUnits(search_units=2))
    assert normalize_usage(cohere.RerankResponse(results=[], meta=meta)).units == {"queries": 2}


def test_voyage():
    result = library("voyageai.object").EmbeddingsObject()
    result.embeddings, result.total_tokens = [[0.25, 0.5]], 700
    assert normalize_usage(result, "voyage-3.5").input_tokens == 700


def test_openais_media_responses():
    from openai.types import ImagesResponse, Video
    from openai.types.audio import Transcription, TranscriptionVerbose

    images = ImagesResponse(created=1, data=[{"url": "a"}, {"url": "b"}], size="1024x1024")
    assert normalize_usage(images) == Usage(units={"images": 2}, options={"size": "1024x1024"})
    timed = Transcription(text="Hi", usage={"type": "duration", "seconds": 90})
    assert normalize_usage(timed).units == {"audio_seconds": 90}
    verbose = TranscriptionVerbose(text="Hi", language="en", duration=8.47)
    assert normalize_usage(verbose).units == {"audio_seconds": Decimal("8.47")}
    video = Video.construct(object="video", status="completed", seconds="8", size="1280x720")
    assert normalize_usage(video).units == {"video_seconds": 8}
