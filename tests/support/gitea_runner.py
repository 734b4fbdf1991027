"""A runner for a real Gitea, whose own triggers, tokens and secrets then drive the jobs."""

import base64
import io
import time

import httpx
from ruamel.yaml import YAML

_SERVICE = "/api/actions/runner.v1.RunnerService"


class Runner:
    def __init__(self, server, act):
        self.act = act
        self._client = httpx.Client(base_url=server.url + _SERVICE, timeout=60)
        token = server.call("host", "POST", "/admin/actions/runners/registration-token")["token"]
        form = {"name": "example-runner", "token": token, "labels": ["ubuntu-latest"]}
        runner = self._call("Register", form)["runner"]
        self._client.headers = {"x-runner-uuid": runner["uuid"], "x-runner-token": runner["token"]}

    def _call(self, method, form):
        return self._client.post(f"/{method}", json=form).raise_for_status().json()

    def drain(self):
        """Runs jobs until none comes, and returns those that were not skipped."""
        before, quiet = len(self.act.jobs), 0
        # Gitea starts some runs from a queue, a moment after their cause.
        while quiet < 15:
            if task := self._call("FetchTask", {}).get("task"):
                self._run(task)
                assert len(self.act.jobs) < before + 30, "the workflows keep starting each other"
            quiet = 0 if task else quiet + 1
            time.sleep(0.2)
        return [job for job in self.act.jobs[before:] if not job.skipped]

    def _run(self, task):
        context, yaml, text = task["context"], YAML(), io.StringIO()
        workflow = yaml.load(base64.b64decode(task["workflowPayload"]))
        # Gitea writes these in a way that act rejects, and itself ignores the first.
        for job in workflow["jobs"].values():
            job.pop("concurrency", None)
            job.pop("timeout-minutes", None)
        yaml.dump(workflow, text)
        env = {
            "GITHUB_SERVER_URL": context["server_url"].rstrip("/"),
            "GITHUB_API_URL": context["api_url"],
            "GITHUB_REPOSITORY": context["repository"],
            "GITHUB_REF": context["ref"],
            "SHA_REF": context["sha"],
        }
        name, secrets = context["workflow"], {"GITHUB_TOKEN": context["token"]} | task["secrets"]
        files = {name: text.getvalue()}
        job = self.act.run(files, name, context["event_name"], context["event"], env, secrets)
        result = "SKIPPED" if job.skipped else "SUCCESS" if job.succeeded else "FAILURE"
        self._call("UpdateTask", {"state": {"id": task["id"], "result": f"RESULT_{result}"}})
