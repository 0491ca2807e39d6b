import signal
import socket
import subprocess
import sys

import httpx
import pytest

from support.browser import previewing


@pytest.fixture
def folder(tmp_path):
    public = tmp_path / "public"
    (public / "assets").mkdir(parents=True)
    (public / "index.html").write_text("home")
    (public / "assets" / "a b.js").write_text("script")
    (public / ".lock").touch()
    (tmp_path / "beside.txt").write_text("not published")
    return public


def get(url):
    return httpx.get(url, trust_env=False)


@pytest.mark.parametrize("base_path", ["/", "feed", "/feed/", "/a/b c"])
def test_files_are_served_under_the_base_path(folder, base_path):
    with previewing(folder, base_path) as url:
        assert get(url).text == get(url + "?q=x").text == "home"
        assert get(url + "assets/a%20b.js").headers["content-type"] == "text/javascript"


def test_the_root_leads_to_the_base_path_and_serves_nothing(folder):
    with previewing(folder, "/feed") as url:
        root = url.removesuffix("/feed/")
        assert get(root).headers["location"] == get(root + "/feed").headers["location"] == "/feed/"
        assert get(root + "/index.html").status_code == 404


@pytest.mark.parametrize("path", ["assets/", ".lock", "%2e%2e/beside.txt", "absent", "a%00"])
def test_only_published_files_are_served(folder, path):
    with previewing(folder, "/feed") as url:
        assert get(url + path).status_code == 404


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_the_command_serves_public_on_loopback_until_interrupted(folder):
    command = [sys.executable, "-m", "ratecard", "serve", "--port", "0", "--base-path", "feed"]
    with subprocess.Popen(
        command,
        cwd=folder.parent,
        stdout=subprocess.PIPE,
        text=True,
        # A background job inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            url = process.stdout.readline().split()[3]
            assert url.startswith("http://127.0.0.1:")
            assert url.endswith("/feed/")
            assert get(url).text == "home"
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0


def test_a_folder_without_a_site_is_explained(cli, tmp_path):
    result = cli("serve", tmp_path / "absent")
    assert result.exit_code == 1
    assert "holds no site; `ratecard build" in result.output


def test_a_port_in_use_is_explained(cli, folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = cli("serve", folder, "--port", port)
    assert result.exit_code == 1
    assert f"cannot listen on 127.0.0.1 port {port}" in result.output
