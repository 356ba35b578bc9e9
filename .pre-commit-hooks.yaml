- id: namesake-audit
  name: namesake audit
  description: Find what translations lost, changed or invented.
  language: python
  entry: namesake audit --changed
  args: [--fail-on=error]
  # pre-commit hands these to pip, which makes this the light install.
  additional_dependencies: [--no-deps, --requirement=requirements-audit.txt]
  files: (?i)\.(po|g?mo|tmx|xlf2?|\w*xliff2?|jsonc?|arb|xml|properties|ftl|strings|xcstrings|md|markdown)$
  require_serial: true
