# Include from .gitlab-ci.yml, copy nightly.sh and optmill.yaml to ci/, and add a pipeline schedule.
# The job's image needs optmill on its PATH, and ci/build.sh must build into build/.
optmill-nightly:
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  resource_group: optmill-nightly
  variables:
    GIT_DEPTH: "0" # for earlier nights' sources, and the commits since
  cache:
    key: optmill-nights
    paths: [optmill-store/nights]
    when: always
  script:
    - ci/build.sh
    - ci/nightly.sh build optmill-store --config ci/optmill.yaml
  artifacts:
    when: always
    paths: [optmill-store/report, optmill-store/history]

optmill-merge-request:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0" # for the base, and the commits since
  script:
    # The base is built too, so that only this request's changes count against it.
    # A merged results pipeline builds on the target's tip, and only there is that variable set.
    - git worktree add --force --detach base
      "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
    - ci/build.sh
    - (cd base && ci/build.sh)
    - optmill diff base/build build -o optmill-diff --config ci/optmill.yaml --format html,json,markdown
  artifacts:
    when: always
    expose_as: optmill
    paths: [optmill-diff/] # expose_as needs the final slash
