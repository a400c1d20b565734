version: "2"
linters:
  default: standard
  enable: [errorlint, gocritic, revive, unconvert, unparam]
  exclusions:
    rules:
      - path: internal/simd/_asm # avo is written to be dot-imported
        text: dot imports
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
