"""A local GitHub: a git remote, a web server, and a runner of the workflows' own steps."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import mkdtemp

import yaml

from support.small_feeds import TODAY

PROJECT = Path(__file__).parents[2]
RAW = "/acme/prices/raw/ratecard/captures/"


class Files(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if not self.path.startswith(RAW):
            return super().do_GET()
        words = ["git", "show", f"ratecard/captures:{self.path.removeprefix(RAW)}"]
        shown = subprocess.run(words, cwd=self.server.remote, capture_output=True)
        self.send_response(404 if shown.returncode else 200)
        self.end_headers()
        return self.wfile.write(shown.stdout)

    def log_message(self, *args):
        pass


@contextmanager
def local_github(root, commands):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=root / "www")) as server:
        github = GitHub(root, f"http://127.0.0.1:{server.server_port}", commands)
        server.requests, server.remote = github.requests, github.remote
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield github
        finally:
            server.shutdown()


class StepFailed(Exception):
    pass


class GitHub:
    def __init__(self, root, url, commands):
        self.root, self.url, self.site = root, url, f"{url}/site/"
        self.remote = root / "remote.git"
        self.releases = root / "www/acme/prices/releases/download"
        self.variables, self.secrets = {"RATECARD_AUTO_MERGE": ""}, {}
        self.deploys_take_effect = True
        self.filters_clones = True  # as a checkout asks; whole clones are faster
        self.attested, self.requests = [], []
        self.log = ""  # of every run, as a visitor to the repository sees it
        self.checkouts = {}  # the last of each workflow
        self.releases.mkdir(parents=True)
        self.env = {
            "PATH": os.pathsep.join(
                (commands, str(Path(sys.executable).parent), os.environ["PATH"])
            ),
            "HOME": str(root),
            "GIT_CONFIG_NOSYSTEM": "1",
            "STAND_IN": str(root),
            "TODAY": TODAY,
            "GITHUB_SERVER_URL": url,
            "GITHUB_REPOSITORY": "acme/prices",
        }
        self.state = {
            **{name: [] for name in ("pulls", "issues", "labels", "dispatched", "runs")},
            "releases": {},
            "has_issues": True,
            "pages": {"html_url": self.site, "https_enforced": True},
        }
        self.git("init", "--bare", "--initial-branch=main", self.remote, cwd=root)
        self.git("config", "uploadpack.allowFilter", "true")
        self.git("config", "--global", "maintenance.auto", "false")

    @property
    def state(self):
        return json.loads((self.root / "state.json").read_text())

    @state.setter
    def state(self, state):
        (self.root / "state.json").write_text(json.dumps(state))

    def git(self, *args, cwd=None):
        words = ["git", "-c", "user.name=Reviewer", "-c", "user.email=r@example.org", *args]
        return subprocess.check_output(words, cwd=cwd or self.remote, env=self.env, text=True)

    def clone(self, filter=None):
        folder = Path(mkdtemp(dir=self.root))
        is_partial = filter and self.filters_clones
        origin = (f"--filter={filter}", self.remote.as_uri()) if is_partial else (self.remote,)
        self.git("clone", "-q", "--template=", *origin, folder)
        return folder

    def shell(self, script, cwd, **env):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        done = subprocess.run(
            ["bash", "-ec", script], cwd=cwd, env=env | self.env, text=True, **pipes
        )
        if done.returncode:
            raise StepFailed(done.stdout)
        return done.stdout

    @contextmanager
    def editing(self, branch="main"):
        """Let a person change a branch, and push it."""
        folder = self.clone()
        if branch != "main":
            self.git("switch", "-q", branch, cwd=folder)
        yield folder
        self.git("add", "-A", cwd=folder)
        self.git("commit", "-qm", "Edit by hand", cwd=folder)
        self.git("push", "-q", "origin", f"HEAD:{branch}", cwd=folder)

    def squash_merge(self):
        state = self.state
        pull = state["pulls"][-1]
        with self.editing() as folder:
            self.git("merge", "-q", "--squash", f"origin/{pull['head']}", cwd=folder)
        pull["state"] = "merged"
        self.state = state

    def run_workflow(self, name, event="workflow_dispatch"):
        """Give the run's log, or raise StepFailed. A run that it starts fails on its own."""
        workflow, start = _read(f".github/workflows/{name}"), len(self.log)
        context = {f"vars.{key}": value for key, value in self.variables.items()}
        context |= {f"secrets.{key}": value for key, value in self.secrets.items()}
        context |= {"github.workflow": name, "github.event_name": event}
        run = {"workflow": name, "status": "completed", "conclusion": "failure"}
        run["headSha"] = self.git("rev-parse", "main").strip()
        run["url"] = f"{self.url}/acme/prices/actions/runs/{len(self.state['runs']) + 1}"
        try:
            for job_name, job in workflow["jobs"].items():
                if _value(job.get("if", "True"), context):
                    self._run_steps(job["steps"], workflow["env"], context, self.root)
                for key, value in job.get("outputs", {}).items():
                    context[f"needs.{job_name}.outputs.{key}"] = _expand(value, context)
            run["conclusion"] = "success"
        finally:
            self.state |= {"runs": [*self.state["runs"], run]}
        self._run_dispatched()
        return self.log[start:]

    def _run_dispatched(self):
        names = self.state["dispatched"]
        self.state |= {"dispatched": []}
        for name in names:
            with suppress(StepFailed):
                self.run_workflow(name)

    def run_action(self, **inputs):
        action, start = _read("action.yml"), len(self.log)
        given = {name: entry["default"] for name, entry in action["inputs"].items()} | inputs
        context = {f"inputs.{name}": value for name, value in given.items()}
        self._run_steps(action["runs"]["steps"], {}, context, self.clone())
        return self.log[start:]

    def _run_steps(self, steps, env, context, cwd):
        """The `install` step is left out, since the tests run the installed project."""
        scratch, cache, cached = Path(mkdtemp(dir=self.root)), self.root / "cache", None
        for step in steps:
            if step.get("id") == "install" or not _value(step.get("if", "True"), context):
                continue
            given, outputs = step.get("with", {}), f"steps.{step.get('id')}.outputs"
            match step.get("uses", "").partition("@")[0]:
                case "":
                    self._run_shell(step, env | step.get("env", {}), context, cwd, scratch)
                case "actions/checkout":
                    cwd = self.checkouts[context["github.workflow"]] = self.clone(
                        given.get("filter")
                    )
                case "actions/cache":
                    cached = cwd / given["path"]
                    if cache.exists():
                        shutil.copytree(cache, cached)
                case "actions/attest":
                    paths = given["subject-path"].split()
                    self.attested += [(cwd / path).read_bytes() for path in paths]
                    (scratch / "bundle").write_text(json.dumps(paths))
                    context[f"{outputs}.bundle-path"] = str(scratch / "bundle")
                case "actions/upload-pages-artifact":
                    self._artifact = cwd / given["path"]
                case "actions/deploy-pages":
                    context[f"{outputs}.page_url"] = self.site
                    if self.deploys_take_effect:
                        _point(self.root / "www/site", self._artifact)
                case other:
                    raise NotImplementedError(other)
        if cached:
            _point(cache, cached)

    def _run_shell(self, step, env, context, cwd, scratch):
        assert "${{" not in step["run"]
        (outputs := scratch / "outputs").write_text("")
        env = {name: _expand(value, context) for name, value in env.items()}
        # GitHub prints a step's variables, and masks only what is a secret as a whole.
        self.log += "".join(f"{k}: {v}\n" for k, v in env.items() if v not in self.secrets.values())
        env |= {"RUNNER_TEMP": str(scratch), "GITHUB_OUTPUT": str(outputs)}
        env["GITHUB_EVENT_NAME"] = context.get("github.event_name", "")
        try:
            self.log += self.shell(step["run"], cwd, **env)
        except StepFailed as failure:
            self.log += str(failure)
            raise
        for line in outputs.read_text().splitlines():
            key, _, value = line.partition("=")
            context[f"steps.{step['id']}.outputs.{key}"] = value
        if "publish.yml" in self.state["dispatched"]:  # The next step waits for it.
            self._run_dispatched()


def _point(link, folder):
    link.unlink(missing_ok=True)
    link.symlink_to(folder)


@cache
def _read(path):
    return yaml.safe_load((PROJECT / path).read_text())


def _value(expression, context):
    """An unset variable is an error, so that no build runs without its loopback source."""
    known = {
        "github.token": "a-token",
        "github.repository": "acme/prices",
        "github.repository_owner": "acme",
        "github.ref_name": "main",
        **context,
    }

    def look_up(match):
        may_be_unset = match[0].startswith(("secrets.", "steps.", "needs."))
        return repr(known.get(match[0], "") if may_be_unset else known[match[0]])

    python = re.sub(r"\b[a-z]+(\.[\w-]+)+", look_up, expression.replace("||", "or"))
    return eval(python, {"contains": str.__contains__})


def _expand(text, context):
    return re.sub(r"\$\{\{ (.*?) \}\}", lambda match: _value(match[1], context), text)
