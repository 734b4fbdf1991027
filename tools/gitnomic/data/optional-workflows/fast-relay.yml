# Unlike the relay, this also runs for a pull request that has a conflict or comes from an account
# new to GitHub. In a public repository it fails unless a policy allows pull_request_target for it.
# `gitnomic setup --fast-relay` installs both.
name: Fast relay

on: # zizmor: ignore[dangerous-triggers] It has no permission, and checks nothing out.
  pull_request_target:
    types: [opened, synchronize, reopened, closed, ready_for_review]

permissions: {}

jobs:
  relay:
    name: Wake the referee
    runs-on: ubuntu-latest
    timeout-minutes: 2
    concurrency:
      group: fast-relay
      cancel-in-progress: false
    steps:
      - run: "true"
