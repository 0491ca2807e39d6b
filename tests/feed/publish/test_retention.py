from datetime import date, timedelta

from ratecard.feedfile.feed import FILES
from ratecard_pipeline.publish.snapshots import SITE_BUDGET, ZIPPED, kept_on_site


def ten_years(plain_bytes):
    sizes = {name: {"bytes": plain_bytes // len(FILES)} for name in FILES}
    sizes |= {name: {"bytes": plain_bytes // len(FILES) // 12} for name in ZIPPED}
    days = [str(date(2036, 12, 31) - timedelta(days=back)) for back in range(3653)]
    return [{"id": f"{day}-{n}", "date": day, "files": sizes} for day in days for n in "ba"]


def ids_with(name, kept):
    return sorted(snapshot for snapshot, its_name in kept if its_name == name)


def test_the_last_thirty_stay_and_the_first_of_every_month():
    entries = ten_years(20_000_000)
    kept = kept_on_site(entries)
    assert ids_with("prices.json", kept) == sorted(entry["id"] for entry in entries[:30])
    assert ids_with("prices.json.gz", kept) == [
        f"{year}-{month:02}-01-a" for year in range(2027, 2037) for month in range(1, 13)
    ]


def test_a_feed_that_outgrows_the_site_loses_its_oldest_plain_copies_first():
    entries = ten_years(60_000_000)
    kept = kept_on_site(entries)
    assert sum(entries[0]["files"][name]["bytes"] for _, name in kept) <= SITE_BUDGET
    assert len(ids_with("prices.json.gz", kept)) == 120
    assert ids_with("prices.json", kept) == sorted(entry["id"] for entry in entries[:5])


def test_a_snapshot_of_an_older_release_keeps_the_files_that_it_has():
    names = ("prices.json", "history.json", "prices.json.gz", "history.json.gz")
    entry = {"id": "a", "date": "2026-12-19", "files": {name: {"bytes": 1} for name in names}}
    assert kept_on_site([entry]) == {("a", name) for name in names}
