"""A repository on the local GitHub whose tiny store is fed by a loopback source."""

import json
import shutil
from urllib.request import urlopen

from ratecard.model.times import days_after
from support.tiny_source import backfilled, litellm_table

STORE, BRANCH, SEEDED = "stores/acme", "ratecard/update", "2025-01-01"


def fetch(url):
    with urlopen(url) as response:
        return response.read()


class DailyJob:
    def __init__(self, github, server):
        self.github, self.server = github, server
        self.serve()

    def seed(self, cli, folder):
        with self.github.editing() as checkout:
            shutil.copytree(backfilled(cli, folder, {SEEDED: {}}), checkout / STORE)
        self.github.run_workflow("publish.yml", "push")

    def serve(self, changes=None, reply=None):
        url = self.server.serve("/litellm.json", reply or litellm_table(changes))
        self.github.variables["RATECARD_BUILD_ARGS"] = (
            f"--only litellm --source-url 'litellm={url}'"
        )

    def update(self, day, changes=None, reply=None):
        """Run `update` this many days after the seed, while the source gives this answer."""
        self.github.env["TODAY"] = days_after(SEEDED, day)
        self.serve(changes, reply)
        return self.github.run_workflow("update.yml", "schedule")

    def feed_on(self, branch):
        return json.loads(self.github.git("show", f"{branch}:{STORE}/prices.json"))

    def live(self, name="prices.json"):
        return json.loads(fetch(self.github.site + name))


def input_rate(feed, model):
    return feed["models"][model]["rates"]["input"]
