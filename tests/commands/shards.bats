#!/usr/bin/env bats
# A build split over runners, as in ci/github-workflow.yml.

load common

# checkout DIR: three kernels, one of which knows another's path, and a copied file.
checkout() {
    mkdir -p "$1"
    echo 'extern "C" __attribute__((global)) void fill(const char **out) { *out = TEXT; }' \
        >"$1/fill.hip"
    echo "some data" >"$1/data.txt"
    cat >"$1/shards.yaml" <<'YAML'
schema: 1
name: shards
target: gfx90a
fixtures:
  one:
    path: out/one.hsaco
    kernel: {source: fill.hip, flags: &quick [-nogpuinc], defines: {TEXT: {string: one}}}
  two:
    path: out/two.hsaco
    publish: false
    kernel: {source: fill.hip, flags: *quick, defines: {TEXT: {string: two}}}
  three:
    path: out/three.hsaco
    kernel: {source: fill.hip, flags: *quick, defines: {TEXT: {path_of: data}}}
  data: {path: out/data.txt, file: {source: data.txt}}
YAML
}

@test "three shards with their own checkouts and caches give the bundle of one machine" {
    fixture keygen ci
    checkout single
    exits 0 fixture pack single/shards.yaml --cache single-cache --key ci.key -o single.tar.zst

    mkdir merged
    for shard in 1 2 3; do
        checkout runner-$shard/work
        exits 0 fixture build runner-$shard/work/shards.yaml --shard $shard/3 \
            --cache runner-$shard/cache --json
        holds '[.fixtures[] | select(.name != "data") | .status] == ["built"]'
        # An artifact store keeps neither modes nor times.
        cp -r --no-preserve=all runner-$shard/cache/. merged
        rm -r runner-$shard
    done

    checkout last/job
    exits 0 fixture pack last/job/shards.yaml --cache merged --key ci.key -o sharded.tar.zst --json
    holds '[.fixtures[] | select(.name != "data") | .status] == ["cached", "cached", "cached"]'
    cmp single.tar.zst sharded.tar.zst
}
