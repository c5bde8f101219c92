#!/usr/bin/env bats
# Bundles, manifests and locks of format 1, which every later version must open whole.

load common

KEPT=$REPO/tests/data/format-1
ID=sha256:b6bbecb4a84ef800843a80ca420cb0eb9cb76ba3ea23c2c3f3e8aca5364ac941
RELEASED=$REPO/tests/data/release-0.1.0
RELEASED_ID=sha256:8092532502050bf9206089cf185dce841e6e69073eafd518b5b5a56da569c191

@test "the kept bundle verifies under its id, and its kernel passes its check" {
    exits 0 fixture verify "$KEPT/saxpy.tar.zst" --key "$KEPT/saxpy.pub" --name saxpy --id "$ID" \
        --into tree --json
    holds '[.fixtures[].status] == ["verified", "unpublished"]'
    holds '[.checks[] | .status, .dispatches] == ["passed", 1]'
    cmp "$KEPT/saxpy.yaml" tree/saxpy.yaml
    cmp "$KEPT/saxpy.hip" tree/saxpy.hip
    mkdir stock
    tar -xf "$KEPT/saxpy.tar.zst" -C stock
    diff -r stock tree
}

@test "the kept bundle's unpublished fixture is recreated" {
    echo "not published" >notes.txt
    SHELF=$PWD exits 0 fixture rebuild "$KEPT/saxpy.tar.zst" --key "$KEPT/saxpy.pub" \
        --allow-env SHELF --into tree --json
    holds '.fixtures[] | select(.name == "notes") | .status == "reproduced"'
}

@test "the kept lock says what the kept bundle says, down to a header of the toolchain" {
    exits 0 fixture diff "$KEPT/saxpy.lock" "$KEPT/saxpy.tar.zst" --key "$KEPT/saxpy.pub"
    sed -E '/hip_runtime\.h"/s/[0-9a-f]{64}/'"${ID#*:}/" "$KEPT/saxpy.lock" >edited.lock
    exits 1 fixture diff edited.lock "$KEPT/saxpy.tar.zst" --key "$KEPT/saxpy.pub"
    says hip_runtime.h
}

@test "the kept bundle can be signed again, and keeps its id" {
    fixture keygen new
    exits 0 fixture sign "$KEPT/saxpy.tar.zst" --key "$KEPT/saxpy.pub" --with new.key -o new.tar.zst
    for key in new.pub "$KEPT/saxpy.pub"; do
        exits 0 fixture verify new.tar.zst --key "$key" --id "$ID" --device none
    done
}

@test "release 0.1.0's bundle verifies under both of its keys, and is recreated and rerun" {
    exits 0 fixture verify "$RELEASED/scale.tar.zst" --key "$RELEASED/first.pub" \
        --key "$RELEASED/second.pub" --id "$RELEASED_ID" --rebuild --into tree --json
    holds '.bundle.signers | length == 2'
    holds '[.fixtures[].status] == ["verified", "verified", "reproduced"]'
    holds '[.checks[].status] == ["passed", "passed"]'
    cmp "$RELEASED/scale.yaml" tree/scale.yaml
    exits 0 fixture diff "$RELEASED/scale.gfx90a.lock" "$RELEASED/scale.tar.zst"
}

@test "release 0.1.0's manifest builds by the same commands, and to the same bytes under its compiler" {
    tar -xf "$RELEASED/scale.tar.zst"
    rm -r out
    exits 0 fixture lock scale.yaml --target gfx90a
    exits 0 cat scale.gfx90a.lock
    # shellcheck disable=SC2016 # jq's variable
    holds --slurpfile kept "$RELEASED/scale.gfx90a.lock" '$kept[0] as $kept
        | def recipes: del(.toolchain, .fixtures[0].sha256, .fixtures[0].size);
        recipes == ($kept | recipes) and (.toolchain.programs != $kept.toolchain.programs or . == $kept)'
}
