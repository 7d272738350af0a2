# A change to a card, a schema or a recorded response can break any plugin, and so can a deletion,
# which pre-commit matches against no pattern. So both hooks check everything, on every commit.
- id: citecheck
  name: citecheck
  description: Checks the citations of Microsoft 365 Copilot plugins
  language: rust
  entry: citecheck --no-stdin
  pass_filenames: false
  always_run: true
- id: citecheck-installed
  name: citecheck
  description: The same check, with the citecheck that is on PATH
  language: system
  entry: citecheck --no-stdin
  pass_filenames: false
  always_run: true
