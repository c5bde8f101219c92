#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets stderr

load common
load checks

setup_file() {
    compile_program
}

@test "an unmodified program runs on the CPU device, also from a script and from PATH" {
    exits 0 fixture exec --target gfx90a -- "$MADE/program" sum
    [[ $output == "sum 64" && -z $stderr ]]
    exits 0 fixture exec --target GFX90A:xnack- sh -c "'$MADE/program' && '$MADE/program'"
    [[ $output == $'sum 64\nsum 64' ]]
    PATH=$MADE:$PATH exits 0 fixture exec -v --target gfx90a program
    says "1 x store_one"
}

@test "the program keeps our input, folder and environment, and its status is ours" {
    # shellcheck disable=SC2016 # the child expands them
    WORD=kept exits 7 fixture exec --target gfx90a -- sh -c 'read -r x; echo "$x $WORD $PWD"; exit 7' <<<typed
    [[ $output == "typed kept $PWD" ]]
}

@test "a fault aborts the program, as on a GPU" {
    exits 134 fixture exec --target gfx90a -- "$MADE/program" null
    says store_one
}

@test "a program that launched nothing is told so" {
    exits 0 fixture exec --target gfx90a -- "$MADE/program" careless
    says "0 dispatches"
}

@test "what the device lacks is our failure, by name, even if a script hides it" {
    program_needing novel libamdhip64.so.7 hip_4.2 hipNotInventedYet
    exits 125 fixture exec --target gfx90a -- ./novel
    says hipNotInventedYet
    exits 125 fixture exec --target gfx90a -- sh -c "'$MADE/program' halt; true"
    (($(grep -c s_sethalt <<<"$stderr") == 1))
}

@test "a wrong target behind a script is our failure, even if the script hides it" {
    for script in "'$MADE/program'; true" "'$MADE/program' 2>/dev/null || true"; do
        exits 125 fixture exec --target gfx942 -- sh -c "$script"
        (($(grep -c 'holds code for gfx90a' <<<"$stderr") == 1))
    done
}

@test "a wrong or unknown target, and a program that cannot start, exit 125" {
    exits 125 fixture exec --target gfx942 -- "$MADE/program"
    says "holds code for gfx90a"
    says --offload-arch=gfx942
    exits 125 fixture exec --target gfx1030 -- "$MADE/program"
    says "not gfx1030"
    exits 125 fixture exec --target gfx9oa -- "$MADE/program"
    exits 125 fixture exec -- "$MADE/program"
    says --target
    exits 125 fixture exec --target gfx90a -- ./absent
    says absent
    program_needing newer libc.so.6 GLIBC_2.99 future
    exits 125 fixture exec --target gfx90a -- ./newer
    says GLIBC_2.99
}

@test "it works from a prefix whose path has a space and a colon, and leaves nothing behind" {
    mkdir -p 'my: tools'/{bin,lib} temporary
    cp "$REPO/build/bin/fixture" 'my: tools/bin'
    cp -a "$DEVICE" 'my: tools/lib'
    TMPDIR=$PWD/temporary exits 0 'my: tools/bin/fixture' exec --target gfx90a -- "$MADE/program"
    says "sum 64"
    rmdir temporary
}

@test "an install without its CPU device is one clear error, for checks too" {
    mkdir -p prefix/{bin,lib}
    cp "$REPO/build/bin/fixture" prefix/bin
    cp -a "$DEVICE" prefix/lib
    rm prefix/lib/fixture/libamdhip64.so.5
    exits 125 prefix/bin/fixture exec --target gfx90a -- "$MADE/program"
    says "lacks $PWD/prefix/lib/fixture/libamdhip64.so.5"
    manifest program <<<'sums: {run: {program: program}}'
    exits 4 prefix/bin/fixture test m.yaml --json
    holds '(.error.message | contains("install it again")) and (.checks // []) == []'
}
