#!/usr/bin/env bash
# Runs citecheck with the action's inputs. An empty input gives no flag.
set -euo pipefail

# The action's `true` and `false` are texts.
[ "${LIVE:-}" = true ] || LIVE=
[ "${CHECK_LINKS:-}" = true ] || CHECK_LINKS=

exec "$RUNNER_TEMP/citecheck/bin/citecheck" --no-stdin --format github --fail-on "$FAIL_ON" \
  ${LIVE:+--live} \
  ${CHECK_LINKS:+--check-links} \
  ${QUERY:+"--query=$QUERY"} \
  ${RESPONSES:+"--responses=$RESPONSES"} \
  ${TOOLKIT_ENV:+"--env=$TOOLKIT_ENV"} \
  ${DENY:+"--deny=${DENY// /}"} \
  ${SARIF:+"--sarif=$SARIF"} \
  ${HTML:+"--html=$HTML"} \
  -- "$CHECKED"
