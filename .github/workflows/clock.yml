# Passes deadlines while nobody is playing. It has a file to itself because GitHub switches a
# scheduled workflow off after 60 quiet days; any comment still catches the game up.
name: Clock

on:
  schedule:
    - cron: "23 * * * *"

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
