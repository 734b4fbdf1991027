"""Git on the fake's own address, and the rules by which it declines a push."""

import os
import shlex
import subprocess
from email import message_from_bytes
from urllib.parse import urlencode

from tests.support.loopback import Reply

TOKENS = "gh[pousr]_[A-Za-z0-9]{36}"
_HOOK = """\
#!/bin/sh
decline() {{
  echo "error: GH013: Repository rule violations found for $ref." >&2
  echo "- $1" >&2
  exit 1
}}
while read -r old new ref; do
  case $ref in
    refs/pull/*) continue ;;
    {refs}) decline "Cannot create or update this ref" ;;
  esac
  [ -n "$(echo "$new" | tr -d 0)" ] || continue
  if {linear} && [ -n "$(git rev-list --merges "$new" --not --branches)" ]; then
    decline "This branch must not contain merge commits."
  fi
  git rev-list --objects --no-object-names "$new" --not --branches | git cat-file --batch |
    grep -aqE {pattern} && decline "Push cannot contain secrets"
done
exit 0
"""


def protect(hub, pattern=TOKENS, refs="-", linear=False):
    """Declines a push to `refs`, or one that would bring `pattern` into a branch's history."""
    hook = hub.origin / "hooks/pre-receive"
    hook.parent.mkdir(exist_ok=True)
    options = {"pattern": shlex.quote(pattern), "refs": refs, "linear": str(linear).lower()}
    hook.write_text(_HOOK.format(**options))
    hook.chmod(0o755)


def serve(hub, request, path, may_push):
    """Anyone may fetch. A push takes a token."""
    pushing = "git-receive-pack" in (request.query.get("service"), path.removeprefix("/"))
    if pushing and not may_push:
        return Reply(401, headers={"WWW-Authenticate": 'Basic realm="GitHub"'})
    cgi = {
        "PATH": os.environ["PATH"],
        "GIT_PROJECT_ROOT": str(hub.origin),
        "GIT_HTTP_EXPORT_ALL": "1",
        "GIT_PROTOCOL": request.headers.get("git-protocol", ""),
        "REMOTE_USER": "someone",
        "REQUEST_METHOD": request.method,
        "PATH_INFO": path,
        "QUERY_STRING": urlencode(request.query),
        "CONTENT_TYPE": request.headers.get("content-type", ""),
        "HTTP_CONTENT_ENCODING": request.headers.get("content-encoding", ""),
    }
    done = subprocess.run(["git", "http-backend"], input=request.body, env=cgi, capture_output=True)
    head, _, content = done.stdout.partition(b"\r\n\r\n")
    headers = dict(message_from_bytes(head))
    return Reply(int(headers.pop("Status", "200").split()[0]), None, headers, content)
