name: Stand-in for checkout
description: A clone one commit deep, which keeps no credentials and knows no default branch.
inputs:
  ref:
    description: The branch; by default, the event's.
  persist-credentials:
    description: Must be false.
runs:
  using: composite
  steps:
    - shell: bash
      env:
        BRANCH: ${{ inputs.ref || github.ref_name }}
        PERSIST: ${{ inputs.persist-credentials }}
      run: |
        test "$PERSIST" = false
        git init --quiet
        git remote add origin "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
        git fetch --quiet --depth=1 origin "+refs/heads/$BRANCH:refs/remotes/origin/$BRANCH"
        git checkout --quiet -B "$BRANCH" "origin/$BRANCH"
