"""A real Gitea server on loopback, and what players do on it."""

import base64
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

PASSWORD = "example-password"
_NOBODY = 65534
_SETTINGS = """\
WORK_PATH = {home}
RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[api]
MAX_RESPONSE_ITEMS = 5
[picture]
DISABLE_GRAVATAR = true
[indexer]
ISSUE_INDEXER_TYPE = db
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = {actions}
DEFAULT_ACTIONS_URL = self
[log]
LEVEL = Warn
"""


def eventually(condition, what):
    """Gitea does much in queues, after it has answered."""
    for _ in range(600):
        if found := condition():
            return found
        time.sleep(0.1)
    raise AssertionError(f"Gitea never got to {what}")


class Server:
    def __init__(self, url):
        self.url = url
        self.tokens = {}
        self._client = httpx.Client(base_url=f"{url}/api/v1", timeout=60)

    def healthy(self):
        try:
            return self._client.get(f"{self.url}/api/healthz").is_success
        except httpx.TransportError:
            return False

    def call(self, login, method, path, json=None):
        headers = {"Authorization": f"token {self.token(login)}"}
        response = self._client.request(method, path, json=json, headers=headers)
        assert response.is_success, f"{method} {path}: {response.text}"
        return response.json() if response.content else None

    def token(self, login, scopes=("all",)):
        if login not in self.tokens:
            if login != "host":
                user = {"username": login, "email": f"{login}@example.com", "password": PASSWORD}
                self.call("host", "POST", "/admin/users", user | {"must_change_password": False})
            form = {"name": "tests", "scopes": scopes}
            made = self._client.post(f"/users/{login}/tokens", json=form, auth=(login, PASSWORD))
            self.tokens[login] = made.json()["sha1"]
        return self.tokens[login]

    def comment(self, login, repo, number, body):
        return self.call(login, "POST", f"/repos/{repo}/issues/{number}/comments", {"body": body})

    def review(self, login, repo, number, event):
        form = {"event": event, "body": "As I see it."}
        return self.call(login, "POST", f"/repos/{repo}/pulls/{number}/reviews", form)

    def open_pull(self, login, repo, path, text):
        """Fork the repository, add a file on the branch `idea`, and open a pull request."""
        made = self.call(login, "POST", f"/repos/{repo}/forks", {})
        fork, branch = made["full_name"], made["default_branch"]
        content = base64.b64encode(text.encode()).decode()
        form = {"content": content, "branch": branch, "new_branch": "idea"}
        self.call(login, "POST", f"/repos/{fork}/contents/{path}", form)
        form = {"head": f"{login}:idea", "base": branch, "title": "An idea"}
        return self.call(login, "POST", f"/repos/{repo}/pulls", form)["number"]


@contextmanager
def running(actions=False):
    program = shutil.which("gitea")
    if program is None:
        pytest.skip("gitea is not on PATH")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        home = Path(folder)
        with socket.socket() as spare:
            spare.bind(("127.0.0.1", 0))
            port = spare.getsockname()[1]
        settings = _SETTINGS.format(home=home, port=port, actions=str(actions).lower())
        (home / "app.ini").write_text(settings)
        options = {"cwd": home, "env": {"HOME": folder, "PATH": os.environ["PATH"]}}
        if os.geteuid() == 0:
            # Gitea refuses to run as root, and another user may not reach the checkout.
            program = shutil.copy(program, home / "gitea")
            for path in (home, home / "app.ini"):
                os.chown(path, _NOBODY, _NOBODY)
            options |= {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
        gitea = [program, "--config", home / "app.ini"]
        admin = ["--admin", "--username", "host", "--email", "host@example.com"]
        for arguments in (["migrate"], ["admin", "user", "create", *admin, "--password", PASSWORD]):
            done = subprocess.run([*gitea, *arguments], capture_output=True, text=True, **options)
            assert done.returncode == 0, done.stdout + done.stderr
        process = subprocess.Popen([*gitea, "web"], stdout=subprocess.DEVNULL, **options)
        try:
            server = Server(f"http://127.0.0.1:{port}")
            eventually(server.healthy, "start")
            yield server
        finally:
            process.kill()
            process.wait()
