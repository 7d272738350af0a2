name: citecheck
description: Checks the citations of the Microsoft 365 Copilot plugins in a repository

inputs:
  path:
    description: A folder, a manifest or a built zip
    default: .
  live:
    description: true to start and call the servers of citecheck.json; their secrets come from the step's env
    default: "false"
  check-links:
    description: true to open the links of the citations
    default: "false"
  query:
    description: The text to search for, in the tools that the config has no call for
  responses:
    description: A folder of recorded responses, each named after its function
  env:
    description: The Agents Toolkit environment that fills the placeholders, such as dev
  deny:
    description: Rules to make errors, separated by commas; unproved is the release gate
  fail-on:
    description: The lowest level that fails the step, error, warning or never
    default: error
  sarif:
    description: A file to write the findings to as SARIF
  html:
    description: A file to write the preview page to
  release:
    description: The tag of the release to take the binary from, if the action is pinned to a commit

# Inputs pass through the environment, so that none is read as shell code.
runs:
  using: composite
  steps:
    - name: Install citecheck
      shell: bash
      # In a composite action, these two contexts have their values only under `env`.
      env:
        REPOSITORY: ${{ github.action_repository }}
        TAG: ${{ inputs.release || github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/install.sh"
    - name: Check the citations
      shell: bash
      env:
        CHECKED: ${{ inputs.path }}
        LIVE: ${{ inputs.live }}
        CHECK_LINKS: ${{ inputs.check-links }}
        QUERY: ${{ inputs.query }}
        RESPONSES: ${{ inputs.responses }}
        TOOLKIT_ENV: ${{ inputs.env }}
        DENY: ${{ inputs.deny }}
        FAIL_ON: ${{ inputs.fail-on }}
        SARIF: ${{ inputs.sarif }}
        HTML: ${{ inputs.html }}
      run: bash "$GITHUB_ACTION_PATH/check.sh"
