name: Stand-in for deploy-pages
description: Moves the site to a folder, and fails as the real one does while Pages is off.
runs:
  using: composite
  steps:
    - shell: bash
      env:
        TOKEN: ${{ github.token }}
      run: |
        curl --fail --silent --show-error --header "Authorization: Bearer $TOKEN" \
          "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/pages" > /dev/null
        rm -rf "$STAND_INS/pages"
        mv "$RUNNER_TEMP/artifact" "$STAND_INS/pages"
