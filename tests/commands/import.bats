#!/usr/bin/env bats
# Run areas: `import`, and that what it imports rebuilds to the shell lines' own digests.
# shellcheck disable=SC2016 # shell lines are data here, and jq has variables of its own

load common

SEEDS=$REPO/tests/fuzz/seeds/runarea

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    mkdir -p checkout/recipes/common
    cp "$SEEDS/shapes.csv" checkout
    cp "$SEEDS/env.json" .
    echo '#define VALUE 7' >checkout/recipes/common/value.h
    echo '#include "value.h"' >checkout/recipes/common/all.h
    cat >checkout/recipes/fill.hip <<'SOURCE'
#include <hip/hip_runtime.h>
#include "common/all.h"
extern "C" __global__ void fill(int *out) { out[threadIdx.x] = VALUE; }
SOURCE
    cat >checkout/recipes/load.hip <<'SOURCE'
#include <hip/hip_runtime.h>
int main() { hipModule_t module; return hipModuleLoad(&module, OBJECT) != hipSuccess; }
SOURCE
}

# edit [JQ-OPTION...] FILTER: env.json becomes the seed under that filter.
edit() {
    jq "$@" "$SEEDS/env.json" >env.json
}

# with_line LINE: the loader is made by this line.
with_line() {
    edit --arg line "$1" '.rebuild[1].commands = [$line]'
}

@test "a run area becomes a manifest for its checkout" {
    exits 0 fixture import env.json --root checkout
    diff - <(grep -v sha256: <<<"$output") <<'MANIFEST'
schema: 1
name: small
mount: /srv/ci/repo
target: gfx950
fixtures:
  fill:
    path: recipes/isa/fill.hsaco
    about: a kernel
    publish: false
    kernel:
      source: recipes/fill.hip
      inputs: [recipes/common/all.h, recipes/common/value.h]
      compile_as: tmp.o
  load:
    path: recipes/bin/load
    about: its loader
    publish: false
    program:
      source: recipes/load.hip
      flags: [-O1, -g]
      defines:
        OBJECT: {path_of: fill}
  sol_7:
    path: recipes/gemm/sol_7.hsaco
    about: the most used GEMM objects
    publish: false
    tensile: {library: hipblaslt, type: SS, transpose: NT}
  sol_8:
    path: recipes/gemm/sol_8.hsaco
    about: the most used GEMM objects
    publish: false
    tensile: {library: hipblaslt, type: SS, transpose: TN}
MANIFEST
    exits 0 fixture import env.json --root checkout --json
    holds '[.fixtures[].expected_sha256 | .[:2]?] == ["11", "22", "33", null]'
    holds '[.fixtures[] | has("irreproducible")] == [true, false, false, false]'
}

@test "the shell lines' digests come back in a checkout at another path" {
    rocm=$("$REPO/ci/gfx950-toolchain")
    cp -r checkout ci
    ln -s "$(command -v clang-offload-bundler-22)" clang-offload-bundler
    jq -r '.rebuild[:2][].commands[] | select(startswith("export") | not)' env.json >lines
    (cd ci && env -i PATH="$rocm/bin:$BATS_TEST_TMPDIR:/usr/bin:/bin" bash -e ../lines)

    edit --arg ci "$(realpath ci)" --arg fill "$(sha256_of ci/recipes/isa/fill.hsaco)" \
        --arg load "$(sha256_of ci/recipes/bin/load)" \
        'del(.rebuild[2], .artifacts_not_published[2]) | .digests.command = $ci + "/recipes/bin/load" |
         .artifacts_not_published[0].sha256 = $fill | .artifacts_not_published[1].sha256 = $load'
    mv ci gone
    exits 0 fixture rebuild env.json --root checkout --rocm "$rocm" --json
    holds '[.fixtures[].status] == ["reproduced", "reproduced"]'
    cmp gone/recipes/bin/load checkout/recipes/bin/load
    cmp gone/recipes/isa/fill.hsaco checkout/recipes/isa/fill.hsaco
    [[ ! -e checkout/tmp.o ]]
}

@test "an unknown line is quoted and never executed" {
    local line
    while IFS= read -r line; do
        with_line "$line"
        exits 2 fixture import env.json --root checkout
        says "$line"
    done <<'LINES'
touch ran
mkdir -p recipes/bin; touch ran
mkdir -p recipes/bin && touch ran
mkdir -p ../outside
export PATH="$(touch ran)"
export PATH=${A:-$(touch ran)}
export PATH=/bin touch
export HIPCC_COMPILE_FLAGS_APPEND=-O0
hipcc --offload-arch=gfx950 -DA=`touch ran` recipes/load.hip -o recipes/bin/load
hipcc --offload-arch=gfx950 -DA="$HOME" recipes/load.hip -o recipes/bin/load
hipcc --offload-arch=gfx950 recipes/*.hip -o recipes/bin/load
hipcc --offload-arch=gfx950 recipes/load.hip -o recipes/bin/load > ran
hipcc --offload-arch=gfx950 recipes/load.hip -o recipes/bin/load | touch ran
hipcc --offload-arch=gfx950 recipes/load.hip -o /tmp/load
hipcc --offload-arch=gfx950 @flags recipes/load.hip -o recipes/bin/load
hipcc --offload-arch=gfx950 "recipes/load.hip -o recipes/bin/load
hipcc recipes/load.hip -o recipes/bin/load
python -c "open('ran', 'w')"
python prepare_gemm_isa.py --consan-object a --unknown
rm -f recipes/load.hip
LINES
    [[ -z $(find . -name ran) ]]
}

@test "words keep their quoting and their order" {
    with_line "hipcc --offload-arch=gfx942,gfx950 -DFIRST=1 -I\$PWD/recipes -DA='a: \$b' -DB= -DC \
recipes/load.hip -o recipes/bin/load"
    exits 0 fixture import env.json --root checkout
    says 'target: [gfx942, gfx950]'
    says 'flags: [-DFIRST=1, -I/srv/ci/repo/recipes]'
    says $'A: \'a: $b\'\n        B: \'\'\n        C:\n'
}

@test "a digest that cannot come back is known beforehand" {
    with_line 'hipcc recipes/load.hip -O1 --offload-arch=gfx950 -o recipes/bin/load'
    exits 0 fixture import env.json --root checkout
    says 'load: its hipcc line has its arguments in another order'
    edit 'del(.digests.command)'
    exits 0 fixture import env.json --root checkout
    says 'load: the run area does not show where CI had its checkout'
}

@test "a malformed run area is refused with its cause" {
    local filter words
    while IFS='#' read -r filter words; do
        edit "$filter"
        exits 2 fixture import env.json --root checkout
        says "$words"
    done <<'CASES'
[]#this is no run area
.schema = "aorta.sanitizer_run_area/2"#unknown to this version
del(.target)#"target" is missing
.rebuild[1].commands = []#no line under "rebuild" makes recipes/bin/load
.rebuild[1].commands = [1]#must be text
del(.rebuild[0].commands[3])#no line unbundles tmp.o
.artifacts_not_published[0].sha256 = "abc"#64 hexadecimal digits
.artifacts_not_published[0].path = "../../x"#not a path inside the checkout
.digests.command = "/usr/recipes/bin/load"#overlaps the system folder
.rebuild[1].commands = [range(7) | "hipcc --offload-arch=gfx950 a.hip -o a -D" + "$PWD" * 3000]#limit of 20000
.rebuild[1].commands = ["mkdir " + "a/" * 300]#limit of 512 bytes
.rebuild = [] | .artifacts_not_published = []#nothing to rebuild
CASES
}

@test "a checkout at another commit is noticed" {
    sed -i 's/,7$/,70/' checkout/shapes.csv
    exits 0 fixture import env.json --root checkout
    says 'has a digest for sol_7.hsaco'
    rm checkout/shapes.csv
    exits 2 fixture import env.json --root checkout
    says "is --root the checkout's top folder?"
}

@test "the published run areas import with all their digests" {
    local areas=$REPO/../shared/run-areas
    [[ -d $areas ]] || skip "the published run areas are not at hand"
    mkdir -p checkout/recipes/sanitizers/fixtures
    printf '%s\n' count,transA,transB,top_solution_idx 3,N,T,126578 2,N,N,137678 1,N,T,175415 \
        >checkout/recipes/sanitizers/fixtures/gemm_shapes_unique.csv
    for area in "$areas"/*/env.json; do
        exits 0 fixture import "$area" --root checkout --json
        holds '.manifest | contains("mount: /workspace/aorta\n")'
        holds --slurpfile area "$area" '([.fixtures[].expected_sha256] | sort) == ([$area[0].digests |
            to_entries[] | select(.key | test("^(code_object:|command_sha256)")) | .value] | sort)'
    done
}
