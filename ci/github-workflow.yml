# An example for a project that uses fixture. Copy it to .github/workflows/, and set:
#   MANIFEST and REPOSITORY below, and the image, which needs fixture, bubblewrap, jq and ROCm;
#   the secrets SIGNING_KEY (the text of ci.key) and REGISTRY_PASSWORD;
#   the variables PUBLIC_KEY (the text of ci.pub) and REGISTRY_USERNAME.
# The containers' options let bubblewrap make namespaces.
name: fixtures

on:
  push:
    branches: [main]

permissions:
  contents: read

env:
  MANIFEST: manifests/gemm.yaml
  REPOSITORY: registry.example.com/team/gemm
  FIXTURE_CACHE: fixture-cache

jobs:
  build:
    runs-on: ubuntu-latest
    container:
      image: registry.example.com/team/rocm-ci:1
      options: --privileged
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    env:
      SHARD: ${{ matrix.shard }}/3
    steps:
      - uses: actions/checkout@v4
      - run: fixture build "$MANIFEST" --locked --shard "$SHARD"
      - run: >-
          fixture test "$MANIFEST" --shard "$SHARD"
          --junit results.xml --summary "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        with:
          name: cache-${{ matrix.shard }}
          path: fixture-cache
          retention-days: 1
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results-${{ matrix.shard }}
          path: results.xml

  publish:
    needs: build
    runs-on: ubuntu-latest
    container:
      image: registry.example.com/team/rocm-ci:1
      options: --privileged
    outputs:
      reference: ${{ steps.push.outputs.reference }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: cache-*
          merge-multiple: true
          path: fixture-cache
      - run: fixture pack "$MANIFEST" --locked --key env:SIGNING_KEY -o bundle.tar.zst
        env:
          SIGNING_KEY: ${{ secrets.SIGNING_KEY }}
      - id: push
        run: |
          fixture push bundle.tar.zst "$REPOSITORY:$GITHUB_SHA" --json >pushed.json
          echo "reference=$(jq -r .registry.reference pushed.json)" >>"$GITHUB_OUTPUT"
        env:
          FIXTURE_REGISTRY_USERNAME: ${{ vars.REGISTRY_USERNAME }}
          FIXTURE_REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}

  # It has no checkout, no cache and no signing key: only what was published.
  reproduce:
    needs: publish
    runs-on: ubuntu-latest
    container:
      image: registry.example.com/team/rocm-ci:1
      options: --privileged
    env:
      REFERENCE: ${{ needs.publish.outputs.reference }}
      PUBLIC_KEY: ${{ vars.PUBLIC_KEY }}
    steps:
      - run: fixture pull "$REFERENCE" --key env:PUBLIC_KEY -o bundle.tar.zst
        env:
          FIXTURE_REGISTRY_USERNAME: ${{ vars.REGISTRY_USERNAME }}
          FIXTURE_REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
      - run: fixture rebuild bundle.tar.zst --key env:PUBLIC_KEY --all --into tree
      - run: >-
          fixture verify bundle.tar.zst --key env:PUBLIC_KEY --into tree
          --summary "$GITHUB_STEP_SUMMARY"
