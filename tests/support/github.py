"""A local GitHub: a git remote, a web server, and a runner of the workflows' own steps."""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import mkdtemp

import yaml

PROJECT = Path(__file__).parents[2]


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@contextmanager
def local_github(root):
    handler = partial(QuietFiles, directory=root / "www")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield GitHub(root, f"http://127.0.0.1:{server.server_port}")
        finally:
            server.shutdown()


class StepFailed(Exception):
    pass


class GitHub:
    def __init__(self, root, url):
        self.root, self.url, self.site = root, url, f"{url}/site/"
        self.remote = root / "remote.git"
        self.releases = root / "www/acme/prices/releases/download"
        self.variables = {"RATECARD_AUTO_MERGE": ""}
        self.deploys_take_effect = True
        self.attested = []
        self.releases.mkdir(parents=True)
        (root / "bin").mkdir()
        stand_in = Path(__file__).with_name("stand_in_gh.py")
        for name, script in (("gh", f'exec "{sys.executable}" "{stand_in}" "$@"'), ("sleep", ":")):
            (root / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
            (root / "bin" / name).chmod(0o755)
        folders = (root / "bin", Path(sys.executable).parent, os.environ["PATH"])
        self.env = {
            "PATH": os.pathsep.join(map(str, folders)),
            "HOME": str(root),
            "GIT_CONFIG_NOSYSTEM": "1",
            "STAND_IN": str(root),
            "GITHUB_SERVER_URL": url,
            "GITHUB_REPOSITORY": "acme/prices",
        }
        self.state = {"pulls": [], "releases": {}, "dispatched": [], "site": self.site}
        self.git("init", "--bare", "--initial-branch=main", self.remote, cwd=root)

    @property
    def state(self):
        return json.loads((self.root / "state.json").read_text())

    @state.setter
    def state(self, state):
        (self.root / "state.json").write_text(json.dumps(state))

    def git(self, *args, cwd=None):
        words = ["git", "-c", "user.name=Reviewer", "-c", "user.email=r@example.org", *args]
        return subprocess.check_output(words, cwd=cwd or self.remote, env=self.env, text=True)

    def clone(self):
        folder = Path(mkdtemp(dir=self.root))
        self.git("clone", "-q", self.remote, folder)
        return folder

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

    def run_workflow(self, name):
        workflow = yaml.safe_load((PROJECT / ".github/workflows" / name).read_text())
        context = {f"vars.{key}": value for key, value in self.variables.items()}
        log = ""
        for job_name, job in workflow["jobs"].items():
            log += self._run_steps(job["steps"], workflow["env"], context, self.root)
            for key, value in job.get("outputs", {}).items():
                context[f"needs.{job_name}.outputs.{key}"] = _expand(value, context)
        return log

    def run_action(self, **inputs):
        action = yaml.safe_load((PROJECT / "action.yml").read_text())
        given = {name: entry["default"] for name, entry in action["inputs"].items()} | inputs
        context = {f"inputs.{name}": value for name, value in given.items()}
        return self._run_steps(action["runs"]["steps"], {}, context, self.clone())

    def _run_steps(self, steps, env, context, cwd):
        """The `install` step is left out, since the tests run the installed project."""
        context |= {"github.token": "a-token", "github.repository": "acme/prices"}
        log = ""
        for step in (step for step in steps if step.get("id") != "install"):
            match step.get("uses", "").partition("@")[0]:
                case "":
                    log += self._run_shell(step, env | step.get("env", {}), context, cwd)
                case "actions/checkout":
                    cwd = self.clone()
                case "actions/attest":
                    paths = step["with"]["subject-path"].split()
                    self.attested += [(cwd / path).read_bytes() for path in paths]
                case "actions/upload-pages-artifact":
                    self._artifact = cwd / step["with"]["path"]
                case "actions/deploy-pages":
                    context[f"steps.{step['id']}.outputs.page_url"] = self.site
                    if self.deploys_take_effect:
                        shutil.rmtree(self.root / "www/site", ignore_errors=True)
                        shutil.copytree(self._artifact, self.root / "www/site")
                case other:
                    raise NotImplementedError(other)
        return log

    def _run_shell(self, step, env, context, cwd):
        assert "${{" not in step["run"]
        scratch = Path(mkdtemp(dir=self.root))
        outputs = scratch / "outputs"
        outputs.touch()
        env = {name: _expand(value, context) for name, value in env.items()}
        env |= {**self.env, "RUNNER_TEMP": str(scratch), "GITHUB_OUTPUT": str(outputs)}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        done = subprocess.run(["bash", "-ec", step["run"]], cwd=cwd, env=env, text=True, **pipes)
        if done.returncode:
            raise StepFailed(f"{step['name']}:\n{done.stdout}")
        for line in outputs.read_text().splitlines():
            key, _, value = line.partition("=")
            context[f"steps.{step['id']}.outputs.{key}"] = value
        return done.stdout


def _expand(text, context):
    """An unknown name is an error, so that no build runs without its loopback source."""
    return re.sub(r"\$\{\{ (.*?) \}\}", lambda match: context[match[1]], text)
