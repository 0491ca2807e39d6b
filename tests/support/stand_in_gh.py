"""A stand-in for the `gh` command that keeps its state in the folder $STAND_IN."""

import json
import os
import shutil
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path

ROOT = Path(os.environ["STAND_IN"])
BODY_LIMIT = 65_536


def arguments():
    parser = ArgumentParser(allow_abbrev=False)
    parser.add_argument("words", nargs="+")
    for name in "state head base json title body-file comment ref limit target notes jq".split():  # noqa: SIM905
        parser.add_argument(f"--{name}")
    for name in ("--yes", "--draft"):
        parser.add_argument(name, action="store_true")
    words = [word for word in sys.argv[1:] if word != "--draft=false"]
    args = parser.parse_intermixed_args(words)
    args.publish = len(words) < len(sys.argv[1:])
    return args


def notice_merges(pulls):
    for pull in pulls:
        merged = ["git", "merge-base", "--is-ancestor", pull["head"], pull["base"]]
        ours = pull["state"] == "open" and not pull["isCrossRepository"]
        if ours and subprocess.run(merged, cwd=ROOT / "remote.git").returncode == 0:
            pull["state"] = "merged"


def text(args):
    body = sys.stdin.read()
    assert args.body_file == "-"
    assert len(body) <= BODY_LIMIT
    return {"title": args.title, "body": body}


def print_fields(items, args):
    print(json.dumps([{name: item[name] for name in args.json.split(",")} for item in items]))


def run(args, state):
    pulls, releases = state["pulls"], state["releases"]
    wanted = {"state": args.state or "open", "head": args.head, "base": args.base}
    matching = [pull for pull in pulls if wanted.items() <= pull.items()]
    match args.words:
        case ["pr", "list"]:
            print_fields(matching, args)
        case ["pr", "create"]:
            assert all(pull["isCrossRepository"] for pull in matching), "one is open already"
            number = len(pulls) + 1
            pulls.append({"number": number, "isCrossRepository": False, **wanted, **text(args)})
            print(f"https://github.example/acme/prices/pull/{number}")
        case ["pr", "edit", number]:
            pulls[int(number) - 1].update(text(args))
        case ["pr", "close", number]:
            pulls[int(number) - 1]["state"] = "closed"
        case ["workflow", "run", name]:
            state["dispatched"].append(name)
        case ["api", "repos/acme/prices/pages"] if args.jq == ".html_url":
            print(state["site"])
        case ["release", "list"]:
            print_fields(releases.values(), args)
        case ["release", "create", tag, *paths] if args.draft and tag not in releases:
            releases[tag] = {"tagName": tag, "isDraft": True, "publishedAt": None}
            (ROOT / "drafts" / tag).mkdir(parents=True)
            for path in paths:
                shutil.copy(path, ROOT / "drafts" / tag)
        case ["release", "edit", tag] if args.publish and releases[tag]["isDraft"]:
            releases[tag].update(isDraft=False, publishedAt=f"{len(releases):06}")
            shutil.move(ROOT / "drafts" / tag, ROOT / "www/acme/prices/releases/download" / tag)
        case ["release", "delete", tag] if args.yes and releases[tag]["isDraft"]:
            del releases[tag]
        case _:
            sys.exit(f"the stand-in refuses: gh {' '.join(sys.argv[1:])}")


if __name__ == "__main__":
    assert os.environ.get("GH_TOKEN"), "the step gives gh no token"
    state = json.loads((ROOT / "state.json").read_text())
    notice_merges(state["pulls"])
    run(arguments(), state)
    (ROOT / "state.json").write_text(json.dumps(state))
