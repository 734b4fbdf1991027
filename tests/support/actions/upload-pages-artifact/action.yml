name: Stand-in for upload-pages-artifact
description: Keeps the site for the next step.
inputs:
  path:
    description: The site.
runs:
  using: composite
  steps:
    - shell: bash
      env:
        SITE: ${{ inputs.path }}
      run: cp -r "$SITE" "$RUNNER_TEMP/artifact"
