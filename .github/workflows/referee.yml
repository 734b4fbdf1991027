# Every trigger only wakes the referee, which reads the forge afresh and nothing from the event.
name: Referee

on: # zizmor: ignore[dangerous-triggers] Only the default branch is run, and no artifact is read.
  issue_comment:
    types: [created]
  issues:
    types: [opened]
  # "Use this template" makes a push, and its run sets the game up.
  push:
    branches: ["**"]
  workflow_run:
    workflows: [Relay, Fast relay]
    types: [completed]
  workflow_dispatch:
  workflow_call:
    secrets:
      GITNOMIC_SLACK_TOKEN:
        required: false
      GITNOMIC_DISCORD_WEBHOOK:
        required: false
      GITNOMIC_DISCORD_TOKEN:
        required: false

permissions: {}

jobs:
  referee:
    name: Referee
    # A template is for copying, so its own game must not begin. Nor must that of a player's fork.
    if: >-
      !github.event.repository.is_template
      && github.event.workflow_run.conclusion != 'skipped'
      && (github.event_name != 'push'
      || (github.ref_name == github.event.repository.default_branch && !github.event.repository.fork))
    runs-on: ubuntu-latest
    timeout-minutes: 30
    # On the job, since a run whose job is skipped would evict a waiting one from a shared group.
    concurrency:
      group: referee
      cancel-in-progress: false
    permissions:
      contents: write # to push the game
      issues: write # to answer commands
      pull-requests: write # to comment on proposals and close them
      actions: write # to start publishing
      pages: read # to tell the host if Pages is off
    steps:
      - name: Check out the game
        uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.repository.default_branch }}
          persist-credentials: false
      - name: Install uv
        uses: astral-sh/setup-uv@20cfd1bf945f4377ade1205e4dbc17946fc9a30d # v10.0.1
        with:
          version: "0.13.15"
          enable-cache: false
      # uv takes the runner's own Python, if it is one that every library has a wheel for.
      - name: Install the engine's libraries
        env:
          HAS_DISCORD_BOT: ${{ secrets.GITNOMIC_DISCORD_TOKEN != '' }} # zizmor: ignore[secrets-outside-env]
        run: |
          uv venv --quiet --python '>=3.11,<3.15' "$RUNNER_TEMP/engine"
          uv pip install --quiet --python "$RUNNER_TEMP/engine" -r tools/gitnomic/data/requirements-referee.txt
          if [ "$HAS_DISCORD_BOT" = true ]; then
            uv pip install --quiet --python "$RUNNER_TEMP/engine" -c tools/gitnomic/data/requirements.txt discord.py
          fi
      - name: Referee the game
        env:
          PYTHONPATH: tools
          GITHUB_TOKEN: ${{ github.token }}
          # An environment would log a deployment for every vote. Only writers can reach these.
          GITNOMIC_SLACK_TOKEN: ${{ secrets.GITNOMIC_SLACK_TOKEN }} # zizmor: ignore[secrets-outside-env]
          GITNOMIC_DISCORD_WEBHOOK: ${{ secrets.GITNOMIC_DISCORD_WEBHOOK }} # zizmor: ignore[secrets-outside-env]
          GITNOMIC_DISCORD_TOKEN: ${{ secrets.GITNOMIC_DISCORD_TOKEN }} # zizmor: ignore[secrets-outside-env]
        run: |
          "$RUNNER_TEMP/engine/bin/python" -m gitnomic sync --set-up \
            --forge github --url "$GITHUB_API_URL" --repo "$GITHUB_REPOSITORY"
