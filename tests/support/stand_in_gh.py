"""A stand-in for the `gh` command that keeps its state in the folder $STAND_IN."""

import json
import os
import shutil
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path

BODY_LIMIT = 65_536
OPTIONS = "state head base json title body-file comment ref limit target notes label workflow"
PARSER = ArgumentParser(allow_abbrev=False)
PARSER.add_argument("words", nargs="+")
for name in OPTIONS.split():
    PARSER.add_argument(f"--{name}")
for name in ("--yes", "--force"):
    PARSER.add_argument(name, action="store_true")


def notice_merges(pulls, root):
    for pull in pulls:
        merged = ["git", "merge-base", "--is-ancestor", pull["head"], pull["base"]]
        ours = pull["state"] == "open" and not pull["isCrossRepository"]
        if ours and subprocess.run(merged, cwd=root / "remote.git").returncode == 0:
            pull["state"] = "merged"


def text(args):
    body = sys.stdin.read()
    assert args.body_file == "-"
    assert len(body) <= BODY_LIMIT
    return {"title": args.title, "body": body}


def print_fields(items, args):
    print(json.dumps([{name: item[name] for name in args.json.split(",")} for item in items]))


def run(args, state, root):
    pulls, releases, issues = state["pulls"], state["releases"], state["issues"]
    wanted = {"state": args.state or "open", "head": args.head, "base": args.base or "main"}
    matching = [pull for pull in pulls if wanted.items() <= pull.items()]
    assert state["has_issues"] or args.words[0] != "issue", "the repository has disabled issues"
    match args.words:
        case ["pr", "list"]:
            print_fields(matching, args)
        case ["pr", "create"]:
            assert all(pull["isCrossRepository"] for pull in matching), "one is open already"
            made = {"number": len(pulls) + 1, "createdAt": f"{os.environ['TODAY']}T05:40:00Z"}
            pulls.append({**made, "isCrossRepository": False, **wanted, **text(args)})
            print(f"https://github.example/acme/prices/pull/{len(pulls)}")
        case ["pr", "edit", number]:
            pulls[int(number) - 1].update(text(args))
        case ["pr", "close", number]:
            pulls[int(number) - 1]["state"] = "closed"
        case ["label", "create", name] if args.force:
            state["labels"].append(name)
        case ["issue", "list"] if args.state == "all":
            print_fields([issue for issue in issues if issue["label"] == args.label], args)
        case ["issue", "create"] if args.label in state["labels"]:
            made = {"number": len(issues) + 1, "state": "OPEN", "label": args.label}
            issues.append({**made, **text(args), "comments": []})
        case ["issue", "edit", number]:
            issues[int(number) - 1].update(text(args))
        case ["issue", "comment", number]:
            issues[int(number) - 1]["comments"].append(text(args)["body"])
        case ["issue", "close" | "reopen" as verb, number]:
            issues[int(number) - 1]["state"] = "CLOSED" if verb == "close" else "OPEN"
        case ["workflow", "run", name] if args.ref == "main":
            state["dispatched"].append(name)
        case ["run", "list"]:
            runs = reversed(state["runs"])
            print_fields([one for one in runs if one["workflow"] == args.workflow][:20], args)
        case ["api", "repos/{owner}/{repo}"]:
            print(json.dumps({"has_issues": state["has_issues"]}))
        case ["api", "repos/{owner}/{repo}/pages"]:
            print(json.dumps(state["pages"]))
        case ["release", "list"]:
            print_fields(releases.values(), args)
        case ["release", "create", tag, *paths] if tag not in releases:
            releases[tag] = {"tagName": tag, "isDraft": False, "publishedAt": f"{len(releases):06}"}
            (folder := root / "www/acme/prices/releases/download" / tag).mkdir()
            for path in paths:
                shutil.copy(path, folder)
        case ["release", "delete", tag] if args.yes and releases[tag]["isDraft"]:
            del releases[tag]
        case _:
            raise NotImplementedError(f"gh {' '.join(sys.argv[1:])}")


def main():
    assert os.environ.get("GH_TOKEN"), "the step gives gh no token"
    root = Path(os.environ["STAND_IN"])
    state = json.loads((root / "state.json").read_text())
    notice_merges(state["pulls"], root)
    run(PARSER.parse_intermixed_args(), state, root)
    (root / "state.json").write_text(json.dumps(state))
