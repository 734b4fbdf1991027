# Nothing that is said in Slack or Discord wakes a workflow, so this looks every five minutes.
# `gitnomic connect` installs it. While `gitnomic host` runs the game, it can be switched off.
name: Chat

on:
  schedule:
    - cron: "*/5 * * * *"

permissions: {}

jobs:
  referee:
    name: Referee
    permissions:
      contents: write # to push the game
      issues: write # to answer commands
      pull-requests: write # to comment on proposals and close them
      actions: write # to start publishing
      pages: read # to tell the host if Pages is off
    uses: ./.github/workflows/referee.yml
    secrets:
      GITNOMIC_SLACK_TOKEN: ${{ secrets.GITNOMIC_SLACK_TOKEN }}
      GITNOMIC_DISCORD_WEBHOOK: ${{ secrets.GITNOMIC_DISCORD_WEBHOOK }}
      GITNOMIC_DISCORD_TOKEN: ${{ secrets.GITNOMIC_DISCORD_TOKEN }}
