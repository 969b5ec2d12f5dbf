# Add to .pre-commit-config.yaml. kuberace must be installed.
repos:
  - repo: local
    hooks:
      - id: kuberace
        name: kuberace
        # A race is between objects, so the whole folder is checked whichever of its files has changed.
        entry: kuberace review deploy --baseline kuberace-baseline.yaml --timeout 1m
        language: system
        files: ^deploy/
        pass_filenames: false
