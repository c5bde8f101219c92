#!/usr/bin/env bats
# A compile depends on the files that it looked for, whether it found them or not.
# shellcheck disable=SC2154 # bats sets stderr

load common
load building

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    small_toolchain rocm
    ROCM=$PWD/rocm
}

# builds STATUS...
builds() {
    exits 0 fixture build m.yaml --rocm "$ROCM" --json
    statuses "$@"
}

# follows FILE: the fixture is cached until that file appears, and again until it goes.
follows() {
    builds built
    cp out/k.hsaco without
    touch "$ROCM/include/unrelated.h"
    builds cached
    mkdir -p "$(dirname "$1")"
    echo '#define VALUE 2' >"$1"
    builds built
    says "${1#"$ROCM"/}"
    run ! cmp -s out/k.hsaco without
    builds cached
    rm "$1"
    builds built
    cmp out/k.hsaco without
}

# tests_for CONDITION [FIRST LINE]: k.hip stores 2 if it holds, and else 1.
tests_for() {
    kernel_source k FOUND "${2:-}"$'\n'"#if $1"$'\n#define FOUND 2\n#else\n#define FOUND 1\n#endif'
}

@test "a header that __has_include missed is noticed, and so is one that it found and did not read" {
    tests_for '__has_include ( <extra/new.h> )'
    kernel k | manifest
    follows "$ROCM/include/extra/new.h"
}

@test "so is one that a header of the toolchain tests for, beside itself and through a macro" {
    mkdir rocm/include/library
    printf '%s\n' '#define HAS(name) __has_include(name)' '#if HAS("tuning.h")' '#define TUNED 1' \
        '#endif' >rocm/include/library/all.h
    tests_for 'defined TUNED' '#include <library/all.h>'
    kernel k | manifest
    follows "$ROCM/include/library/tuning.h"
}

@test "a header that appears earlier on the fixture's own -I path is noticed, also behind a macro" {
    mkdir rocm/late
    echo '#define VALUE 1' | tee rocm/late/plain.h >rocm/late/computed.h
    FLAGS="-I$ROCM/early, -I$ROCM/late" kernel k | manifest
    kernel_source k VALUE '#include <plain.h>'
    follows "$ROCM/early/plain.h"
    kernel_source k VALUE $'#define NAME(stem) <stem.h>\n#include NAME(computed)'
    follows "$ROCM/early/computed.h"
}

@test "a file of the toolchain that #embed or .incbin took is in the record, and a change is noticed" {
    rm -r rocm
    "$REPO/ci/gfx950-toolchain" "$ROCM" >/dev/null
    printf 1 | tee rocm/embedded.bin >rocm/included.bin
    kernel_source k $'\n#embed <embedded.bin>\n'"; asm(\".incbin \\\"$ROCM/included.bin\\\"\")"
    FLAGS="-w, --embed-dir=$ROCM" kernel k | manifest
    exits 0 fixture lock m.yaml --rocm "$ROCM"
    for file in embedded.bin included.bin; do
        grep -q "\"$file\": \"$(sha256_of rocm/$file)\"" m.lock
        builds cached
        cp out/k.hsaco before
        printf 2 >rocm/$file
        builds built
        says "$file changed"
        run ! cmp -s out/k.hsaco before
    done
}

@test "an undeclared header that a plain hipcc would take is named, on a hit too, and no other is" {
    mkdir first second third
    echo '#define VALUE 1' | tee second/n.h third/n.h >first/unused.h
    kernel_source k VALUE $'#include "n.h"\n#include <vendor.h>\n#if 0\n#include "unused.h"\n#endif
#if __has_include("local.h")\n#endif'
    FLAGS='-Ifirst, -Isecond, -Ithird' kernel k 'inputs: [second/n.h]' | manifest
    builds built
    never_says warning
    for file in first/n.h n.h second/vendor.h third/local.h; do
        touch $file
        builds cached
        says "other code: $file is not declared"
        [[ $(grep -c warning <<<"$stderr") == 1 ]]
        rm $file
    done
}

@test "a library that appears earlier on a -L path is noticed" {
    mkdir rocm/early rocm/late
    echo 'int answer(void) { return 1; }' | cc -xc -c - -o answer.o
    ar rc rocm/late/libanswer.a answer.o
    echo 'int main() {}' >p.hip
    manifest <<<"p: {path: out/p, program: {source: p.hip, flags: [$BARE, -L$ROCM/early, -L$ROCM/late, -lanswer]}}"
    builds built
    builds cached
    cp rocm/late/libanswer.a rocm/early
    builds built
    says 'early/libanswer.a now hides'
}
