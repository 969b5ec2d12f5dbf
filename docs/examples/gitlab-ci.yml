# Add to .gitlab-ci.yml. Set the variable KUBERACE_DEB to the address of your kuberace package.
.kuberace:
  image: debian:12
  variables:
    GIT_DEPTH: 0
    XDG_CACHE_HOME: $CI_PROJECT_DIR/.cache
  cache:
    key: kuberace
    paths: [.cache]
  before_script:
    - apt-get update && apt-get install --yes ca-certificates curl git
    - package=./.cache/$(basename "$KUBERACE_DEB")
    - test -f "$package" || curl --fail --location --create-dirs --output "$package" "$KUBERACE_DEB"
    - apt-get install --yes "$package"
  artifacts:
    when: always
    paths: [traces]
    reports:
      junit: kuberace.xml

kuberace-diff:
  extends: .kuberace
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - base=$(mktemp --directory)
    - git worktree add --detach "$base" "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
    - kuberace diff "$base/deploy" deploy --baseline kuberace-baseline.yaml --timeout 10m --report junit=kuberace.xml --trace-dir traces

kuberace-review:
  extends: .kuberace
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - kuberace review deploy --baseline kuberace-baseline.yaml --timeout 10m --report junit=kuberace.xml --trace-dir traces
