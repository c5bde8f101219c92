#!/usr/bin/env bats
# The example that shows a whole source tree, manifests/fir.yaml, in a copy of the checkout.
# shellcheck disable=SC2016 # jq's variable

load common

# bats test_tags=debian-12
@test "its expected files are what NumPy computes" {
    cd "$REPO/fixtures/expected"
    /usr/bin/python3 - <<'PYTHON'
import numpy
filtered = numpy.convolve(numpy.arange(256) % 17, numpy.array([1, 4, 6, 4, 1]) / 16)[:256]
assert (numpy.load("fir_filtered.npy") == filtered).all()
assert (numpy.load("fir_amplified.npy") == filtered * 2.5).all()
PYTHON
}

@test "it is packed, and its checks pass from the bundle" {
    local target=gfx950
    ((CLANG > 15)) || target=gfx90a
    mkdir fixtures
    cp -r "$REPO"/{manifests,kernels} .
    cp -r "$REPO/fixtures/expected" fixtures
    fixture keygen key
    exits 0 fixture pack manifests/fir.yaml --target $target --key key.key -o fir.tar.zst
    never_says warning
    exits 0 fixture verify fir.tar.zst --key key.pub --device cpu --json
    holds --arg target $target '[.checks[] | select(.status == "passed" and .target == $target) | .name]
        == (["filters", "needs-a-buffer", "amplifies"] | map(. + "@" + $target))'
}
