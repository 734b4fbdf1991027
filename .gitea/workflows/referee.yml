# Every trigger only wakes the referee, which reads the forge afresh and nothing from the event.
# Gitea starts no run for a review, and gives the run for a comment on a fork's pull request no
# secrets. Those are counted at the next comment on an issue or tick of the schedule, as of the
# time that they were made.
name: Referee

on: # zizmor: ignore[dangerous-triggers] Only the default branch is checked out and run.
  issue_comment:
    types: [created]
  issues:
    types: [opened]
  pull_request_target:
    types: [opened, synchronize, reopened, closed, edited]
  schedule:
    - cron: "*/10 * * * *"
  workflow_dispatch:

permissions: {}

jobs:
  referee:
    name: Referee
    # The referee's own comments are an account's, and so start runs as anyone's do.
    if: ${{ !startsWith(github.event.comment.body, '<!-- gitnomic ') }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    concurrency:
      group: referee
      cancel-in-progress: false
    permissions:
      contents: write # to push the game
      issues: write # to answer commands
      pull-requests: write # to comment on proposals and close them
      actions: write # to start publishing
    steps:
      - name: Check out the game
        uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.event.repository.default_branch || github.ref_name }}
          persist-credentials: false
      - name: Install uv
        uses: astral-sh/setup-uv@20cfd1bf945f4377ade1205e4dbc17946fc9a30d # v10.0.1
        with:
          version: "0.13.15"
          enable-cache: false
          # The action would otherwise send this server's token to GitHub.
          github-token: ""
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
        # A comment on a fork's pull request brings no secret, and the push could only fail.
        if: ${{ !github.event.is_pull || env.HAS_TOKEN == 'true' }}
        env:
          HAS_TOKEN: ${{ secrets.GITNOMIC_TOKEN != '' }} # zizmor: ignore[secrets-outside-env]
          PYTHONPATH: tools
          # Gitea has no environments to keep secrets in.
          GITNOMIC_TOKEN: ${{ secrets.GITNOMIC_TOKEN || github.token }} # zizmor: ignore[secrets-outside-env]
          GITNOMIC_SLACK_TOKEN: ${{ secrets.GITNOMIC_SLACK_TOKEN }} # zizmor: ignore[secrets-outside-env]
          GITNOMIC_DISCORD_WEBHOOK: ${{ secrets.GITNOMIC_DISCORD_WEBHOOK }} # zizmor: ignore[secrets-outside-env]
          GITNOMIC_DISCORD_TOKEN: ${{ secrets.GITNOMIC_DISCORD_TOKEN }} # zizmor: ignore[secrets-outside-env]
        run: |
          "$RUNNER_TEMP/engine/bin/python" -m gitnomic sync \
            --forge gitea --url "$GITHUB_SERVER_URL" --repo "$GITHUB_REPOSITORY"
