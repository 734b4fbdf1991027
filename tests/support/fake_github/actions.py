"""GitHub Actions for the fake: which workflows an event starts, and with what token."""

from ruamel.yaml import YAML

from tests.support.fake_github.world import Run, git

# A fork's run for one of these gets a token that only reads, and no secrets.
_UNTRUSTED = ("pull_request", "pull_request_review")


class Actions:
    """What the workflow's token does starts no run, unless it asks for one."""

    def __init__(self, hub, act, secrets):
        self.hub, self.act, self.secrets = hub, act, secrets
        self._dispatched = len(hub.dispatches)
        hub.publishing = None

    def happen(self, event, action=None, **payload):
        """Runs all that follows from an event, and returns the jobs that were not skipped."""
        before = len(self.act.jobs)
        self._trigger(event, action, payload)
        while self._dispatched < len(self.hub.dispatches):
            name, _ = self.hub.dispatches[self._dispatched]
            self._dispatched += 1
            self._run(name, "workflow_dispatch", {})
            assert len(self.act.jobs) < before + 10, "the workflows keep starting each other"
        return [job for job in self.act.jobs[before:] if not job.skipped]

    def _files(self):
        hub = self.hub
        folder = f"{hub.branch}:.github/workflows"
        return {name: git(hub.origin, "show", f"{folder}/{name}") for name in hub.workflows()}

    def _trigger(self, event, action, payload, source=None):
        for name, text in self._files().items():
            triggers = YAML(typ="safe").load(text)["on"]
            filters = triggers.get(event) if isinstance(triggers.get(event), dict) else {}
            wanted = action in filters.get("types", [action])
            wanted &= source in filters.get("workflows", [source])
            wanted &= not {"**", self.hub.branch}.isdisjoint(filters.get("branches", ["**"]))
            if event in triggers and wanted:
                if name == "publish.yml":
                    self.hub.runs.append(Run(self.hub.main(), self.hub.now))
                self._run(name, event, payload | {"action": action})

    def _run(self, name, event, payload):
        hub, files = self.hub, self._files()
        workflow = YAML(typ="safe").load(files[name])
        assert event in workflow["on"]
        [job] = workflow["jobs"].values()
        is_trusted = event not in _UNTRUSTED
        hub.grants = job.get("permissions", workflow["permissions"]) if is_trusted else {}
        repository = {"full_name": hub.repo, "default_branch": hub.branch, "is_template": False}
        env = {
            "GITHUB_SERVER_URL": hub.url,
            "GITHUB_API_URL": hub.api,
            "GITHUB_GRAPHQL_URL": hub.url + hub.graphql_path,
            "GITHUB_REPOSITORY": hub.repo,
            "GITHUB_REF": f"refs/heads/{hub.branch}",
            "SHA_REF": hub.main(),
        }
        secrets = {"GITHUB_TOKEN": "token-github-actions"} | (self.secrets if is_trusted else {})
        done = self.act.run(files, name, event, payload | {"repository": repository}, env, secrets)
        conclusion = "skipped" if done.skipped else "success" if done.succeeded else "failure"
        if name == "publish.yml":
            next(run for run in hub.runs if run.conclusion is None).conclusion = conclusion
        ended = {"workflow_run": {"conclusion": conclusion}}
        self._trigger("workflow_run", "completed", ended, workflow["name"])
