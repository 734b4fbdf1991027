name: Stand-in for setup-uv
description: Puts the tests' uv on the PATH, if it is the version asked for.
inputs:
  version:
    description: The version.
  enable-cache:
    description: Not used.
  github-token:
    description: Not used.
runs:
  using: composite
  steps:
    - shell: bash
      env:
        VERSION: ${{ inputs.version }}
      run: |
        test "$("$STAND_INS/uv/uv" --version | cut -d' ' -f2)" = "$VERSION"
        echo "$STAND_INS/uv" >> "$GITHUB_PATH"
