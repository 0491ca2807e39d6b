"""`ratecard` and the stand-in `gh`, forked from a process that has imported them.

A month of workflows runs hundreds of commands, which would spend minutes on imports.
"""

import marshal
import os
import socket
import subprocess
import sys
import time
import traceback
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages
from socketserver import BaseRequestHandler, ForkingMixIn, UnixStreamServer
from tempfile import TemporaryDirectory

CLIENT = """#!{python} -IS
import _socket as socket, marshal, posix, struct, sys
line = socket.socket(socket.AF_UNIX)
line.connect({address!r})
streams = (socket.SOL_SOCKET, socket.SCM_RIGHTS, struct.pack("3i", 0, 1, 2))
line.sendmsg([marshal.dumps((sys.argv, posix.environ, posix.getcwd()))], [streams])
posix._exit(line.recv(1)[0])
"""


@contextmanager
def warm_commands():
    """Give a folder for $PATH. Its commands take the day from $TODAY, and never sleep."""
    with TemporaryDirectory() as folder:
        address = f"{folder}/socket"
        client = CLIENT.format(python=sys.executable, address=address)
        for name, script in (("ratecard", client), ("gh", client), ("sleep", "#!/bin/sh\n")):
            Path(folder, name).write_text(script)
            Path(folder, name).chmod(0o755)
        words = [sys.executable, "-m", "support.warm_commands", address]
        with subprocess.Popen(words, cwd=Path(__file__).parents[1], stdout=subprocess.PIPE) as warm:
            try:
                assert warm.stdout.readline() == b"ready\n"
                yield folder
            finally:
                warm.terminate()


class Command(BaseRequestHandler):
    def handle(self):
        message, streams, _, _ = socket.recv_fds(self.request, 1 << 20, 3)
        sys.argv, environment, folder = marshal.loads(message)
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
        os.environb.clear()
        os.environb.update(environment)
        os.chdir(folder)
        code = 0
        try:
            self.server.commands[Path(sys.argv[0]).name]()
        except SystemExit as stop:
            code = stop.code or 0
        except Exception:
            traceback.print_exc()
            code = 70
        sys.stdout.flush()
        sys.stderr.flush()
        self.request.send(bytes([code]))


class Server(ForkingMixIn, UnixStreamServer):
    pass


if __name__ == "__main__":
    import gc
    import ssl
    from functools import cache

    import httpx
    from typer.main import get_command

    from ratecard.cli import make_app
    from ratecard.model import times
    from support import stand_in_gh

    for package in map(import_module, ("ratecard_pipeline", "ratecard_sources", "ratecard_site")):
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    # Modules hold `today` itself, so its body is what has to change.
    times.today.__code__ = (lambda: __import__("os").environ["TODAY"]).__code__
    time.sleep = lambda _: None
    ssl.create_default_context = cache(ssl.create_default_context)
    httpx.Client().close()
    with Server(sys.argv[1], Command) as server:
        server.commands = {"ratecard": get_command(make_app()), "gh": stand_in_gh.main}
        gc.freeze()
        print("ready", flush=True)
        server.serve_forever()
