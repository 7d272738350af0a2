#!/usr/bin/env bash
# Runs citecheck with the action's inputs. An empty input gives no flag.
set -euo pipefail

exec "$RUNNER_TEMP/citecheck/bin/citecheck" --no-stdin --format github --fail-on "$FAIL_ON" \
  ${RESPONSES:+"--responses=$RESPONSES"} \
  ${TOOLKIT_ENV:+"--env=$TOOLKIT_ENV"} \
  ${DENY:+"--deny=${DENY// /}"} \
  ${SARIF:+"--sarif=$SARIF"} \
  ${HTML:+"--html=$HTML"} \
  -- "$CHECKED"
