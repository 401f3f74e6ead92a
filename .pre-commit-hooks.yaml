- id: proofcheck
  name: proofcheck
  description: Check the claims of the files named in `args` whenever a manuscript or claim file changes.
  entry: proofcheck check
  language: python
  files: \.(tex|sty|toml)$
  # A changed section means nothing without the file that inputs it, so the targets come from `args`.
  pass_filenames: false
  require_serial: true
