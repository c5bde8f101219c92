# An example for a project that uses fixture, on plain runners. Copy it to .github/workflows/, and set:
#   MANIFEST and REPOSITORY below. The manifest pins its toolchain, as `fixture capture` prints it:
#     toolchain: {image: registry.example.com/team/toolchain@sha256:...}
#   FIXTURE_URL and FIXTURE_SHA256 below, for your copy of what `make dist` writes;
#   the secrets SIGNING_KEY (the text of ci.key) and REGISTRY_PASSWORD;
#   the variables PUBLIC_KEY (the text of ci.pub) and REGISTRY_USERNAME.
name: fixtures

on:
  push:
    branches: [main]

permissions:
  contents: read

env:
  MANIFEST: manifests/gemm.yaml
  REPOSITORY: registry.example.com/team/gemm
  FIXTURE_URL: https://downloads.example.com/fixture-0.1.0-linux-x86_64.tar.gz
  FIXTURE_SHA256: the-digest-of-that-file
  FIXTURE_CACHE: fixture-cache
  FIXTURE_REGISTRY_USERNAME: ${{ vars.REGISTRY_USERNAME }}
  FIXTURE_REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
  # Ubuntu lets ordinary users make namespaces only once it is told to.
  INSTALL_FIXTURE: |
    sudo apt-get update && sudo apt-get install -y bubblewrap
    sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
    mkdir "$RUNNER_TEMP/fixture" && cd "$RUNNER_TEMP/fixture"
    curl -fsSL -o download.tar.gz "$FIXTURE_URL"
    echo "$FIXTURE_SHA256  download.tar.gz" | sha256sum -c
    tar -xzf download.tar.gz --strip-components=1
    echo "$PWD/bin" >>"$GITHUB_PATH"

jobs:
  build:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    env:
      SHARD: ${{ matrix.shard }}/3
    steps:
      - uses: actions/checkout@v4
      - run: bash -ec "$INSTALL_FIXTURE"
      - run: fixture build "$MANIFEST" --locked --pull --shard "$SHARD"
      - run: >-
          fixture test "$MANIFEST" --shard "$SHARD"
          --junit results.xml --summary "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        with:
          name: cache-${{ matrix.shard }}
          path: |
            fixture-cache
            !fixture-cache/images
          retention-days: 1
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results-${{ matrix.shard }}
          path: results.xml

  publish:
    needs: build
    runs-on: ubuntu-24.04
    outputs:
      reference: ${{ steps.push.outputs.reference }}
    steps:
      - uses: actions/checkout@v4
      - run: bash -ec "$INSTALL_FIXTURE"
      - uses: actions/download-artifact@v4
        with:
          pattern: cache-*
          merge-multiple: true
          path: fixture-cache
      - run: >-
          fixture pack "$MANIFEST" --locked --pull --key env:SIGNING_KEY -o bundle.tar.zst
          --source "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY@$GITHUB_SHA"
        env:
          SIGNING_KEY: ${{ secrets.SIGNING_KEY }}
      - id: push
        run: |
          fixture push bundle.tar.zst "$REPOSITORY:$GITHUB_SHA" --json >pushed.json
          echo "reference=$(jq -r .registry.reference pushed.json)" >>"$GITHUB_OUTPUT"

  # It has no checkout, no cache, no ROCm and no signing key: only what was published.
  reproduce:
    needs: publish
    runs-on: ubuntu-24.04
    env:
      REFERENCE: ${{ needs.publish.outputs.reference }}
      PUBLIC_KEY: ${{ vars.PUBLIC_KEY }}
    steps:
      - run: bash -ec "$INSTALL_FIXTURE"
      - run: fixture pull "$REFERENCE" --key env:PUBLIC_KEY -o bundle.tar.zst
      - run: fixture rebuild bundle.tar.zst --key env:PUBLIC_KEY --all --pull --into tree
      - run: >-
          fixture verify bundle.tar.zst --key env:PUBLIC_KEY --into tree
          --summary "$GITHUB_STEP_SUMMARY"
