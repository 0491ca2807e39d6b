"""Running a price page's adapter on a few lines of markdown."""

from ratecard.model.money import plain
from ratecard.model.observation import Observation
from ratecard_sources.common.source import Capture


class Reading:
    def __init__(self, source, page, day="2026-11-10"):
        body = page if isinstance(page, bytes) else page.encode()
        self.findings = list(source.parse(Capture(day, {"index.md": body})))
        self.models = {each.name: each for each in self.findings if isinstance(each, Observation)}

    def price(self, name):
        return spelled(self.models[name].price)

    def scheduled(self, name):
        return {start: spelled(price) for start, price in self.models[name].scheduled}

    def reasons(self, kind):
        return [each.reason for each in self.findings if isinstance(each, kind)]


def spelled(price):
    """Give a price as `{"base": "input=3 output=15"}`, with its rates in name order."""
    return {
        str(when): " ".join(f"{rate}={plain(rates[rate])}" for rate in sorted(rates))
        for when, rates in price.items()
    }


def table(*rows):
    """Write a pipe table from rows such as `"Model | Input"`."""
    ruler = " | ".join("---" for _ in rows[0].split("|"))
    return "\n" + "".join(f"| {row} |\n" for row in (rows[0], ruler, *rows[1:])) + "\n"


DEEPSEEK = """<!doctype html><table>
<tr><td colspan="3">MODEL</td><td>deepseek-a<sup>(1)</sup></td><td>deepseek-b</td></tr>
<tr><td colspan="3">CONTEXT LENGTH</td><td colspan="2">1M</td></tr>
<tr><td rowspan="4">PRICING<sup>(2)</sup></td><td rowspan="2">1M INPUT TOKENS<br>(CACHE MISS)</td>
<td>OFF-PEAK</td><td>$0.5</td><td>$2</td></tr><tr><td>PEAK</td><td>$1.00</td><td>$4</td></tr>
<tr><td rowspan="2">1M OUTPUT TOKENS</td><td>OFF-PEAK</td><td>$1.5</td><td>$4</td></tr>
<tr><td>PEAK</td><td>$3</td><td>$8</td></tr></table>
<p>(1) Use <code>deepseek-a</code> as the model name. The legacy name <code>deepseek-old</code> is
still accepted, and is served by the DeepSeek-A model and billed at the A price.</p>
<p>(2) Peak hours are 01:00 - 04:00 and 06:00 - 10:00 UTC, Monday through Friday.</p>"""
