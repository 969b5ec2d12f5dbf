# Add to .gitlab-ci.yml. Set the variable KUBERACE_DEB to the address of your kuberace package.
kuberace:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: 0
  before_script:
    - apt-get update && apt-get install --yes ca-certificates curl git
    - curl --fail --location --output /tmp/kuberace.deb "$KUBERACE_DEB"
    - apt-get install --yes /tmp/kuberace.deb
  script:
    - base=$(mktemp --directory)
    - git worktree add --detach "$base" "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
    - kuberace diff "$base/deploy" deploy --event drain:any --timeout 10m --report junit=kuberace.xml --trace-dir traces
  artifacts:
    when: always
    paths: [traces]
    reports:
      junit: kuberace.xml
