#!/usr/bin/env bats
# A bundle, a manifest and a lock of format 1, which every later version must open whole.

load common

KEPT=$REPO/tests/data/format-1
ID=sha256:b6bbecb4a84ef800843a80ca420cb0eb9cb76ba3ea23c2c3f3e8aca5364ac941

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
