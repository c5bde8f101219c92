#!/usr/bin/env bats
# Folders and patterns, undeclared files, fixtures that read fixtures, and kernels in assembly.
# shellcheck disable=SC2016,SC2154 # the messages have backquotes; bats sets output and stderr

load common
load building

# put FILE [TEXT]
put() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "${2:-}" >"$1"
}

# lister INPUTS: a fixture's line, for a command that lists the files that it sees.
lister() {
    echo "seen: {path: out/seen, command: {argv: [sh, -c, 'find . -type f ! -name seen | sort >out/seen'], inputs: [$1]}}"
}

# sees INPUTS FILE...: they give just these files, to the command and to the record.
sees() {
    lister "$1" | manifest
    shift
    exits 0 fixture lock m.yaml
    diff <(printf './%s\n' "$@") out/seen
    diff <(printf '%s\n' "$@") <(jq -r '.fixtures[0].inputs[].name' m.lock)
}

refused() {
    exits 2 fixture list m.yaml
    says "$1"
}

@test "folders and patterns give their files in byte order, without those that start with a dot" {
    for file in t/{B.h,a.h,a/b.h,a/b/c.hpp,a-b/é.hpp,.hidden.h,.cache/x.h,.git/config} u/c.hpp; do
        put "$file"
    done
    mkfifo t/pipe
    sees t/ t/{B.h,a-b/é.hpp,a.h,a/b.h,a/b/c.hpp}
    sees '"t/*.h"' t/{B.h,a.h}
    sees '"**/*.hpp", t/a/b/c.hpp' t/{a-b/é.hpp,a/b/c.hpp} u/c.hpp
    sees '"t/**/**/?.h", "[u]"' t/{B.h,a.h,a/b.h} u/c.hpp
    sees '"t/.*"' t/{.cache/x.h,.hidden.h}
}

@test "a file or folder that has a pattern's very name wins over it" {
    put 'x[1].h' && put x1.h && put 'd[1]/a.h' && put d1/b.h
    sees '"x[1].h", "d[1]"' 'd[1]/a.h' 'x[1].h'
}

@test "links are followed within the root, and not round a loop" {
    mkdir root && cd root
    put t/a.h && put other/b.h && put ../secret
    ln -s ../other t/folder
    ln -s a.h t/file
    ln -s nowhere t/dangling
    ln -s . t/self
    ln -s ../t other/back
    sees t t/{a.h,file,folder/b.h}
    sees '"t/self/*.h"' t/self/a.h
    ln -s ../../secret t/away
    sees '"t/*.h"' t/a.h
    lister t | manifest
    refused 'm.yaml:5:109: "t": t/away leads to'
    rm t/away
    put .git/config
    ln -s ../.git t/git
    refused "t/git leads to a file that is git's own"
}

@test "a folder or pattern that gives nothing, or a file that no record could name, is refused" {
    mkdir empty
    lister empty | manifest
    refused '"empty" holds no file'
    lister '"empty/*.h"' | manifest
    refused '"empty/*.h" matches no file'
    lister absent/ | manifest
    refused 'there is no folder "absent"'
    lister empty | manifest
    touch $'empty/caf\xe9.h'
    refused 'rename the file'
    put headers/a.h
    manifest <<<'p: {path: p, program: {source: headers}}'
    refused '"headers" gives no source'
    mkdir many
    (cd many && seq -f %g.c 2001 | xargs touch)
    manifest <<<'p: {path: p, program: {source: many}}'
    refused 'limit of 2000 sources'
    for name in {1..100}; do
        echo "p$name: {path: p$name, command: {argv: [true], inputs: [many]}}"
    done | manifest
    refused 'limit of 200000 files'
}

@test "the root as a folder gives the same files after a build, and in a bundle" {
    mkdir root && cd root
    put a.txt && put licensed.txt
    { lister . && echo 'blob: {path: out/blob, publish: false, file: {source: licensed.txt}}'; } | manifest
    exits 0 fixture lock m.yaml
    touch out/seen.differs m.gfx942.lock
    exits 0 fixture build m.yaml --locked --json
    statuses cached cached
    [[ $(<out/seen) == ./a.txt ]]

    fixture keygen ../key
    fixture pack m.yaml --key ../key.key -o ../bundle
    exits 0 fixture verify ../bundle --key ../key.pub --device none
    exits 4 fixture rebuild ../bundle --key ../key.pub --all --into ../elsewhere --json
    statuses reproduced failed
    [[ ! -e ../elsewhere/licensed.txt ]]
}

@test "a file that is added or removed makes the fixture stale, and is named" {
    put t/a.h
    lister t | manifest
    exits 0 fixture lock m.yaml
    put t/b.h
    exits 1 fixture build m.yaml --locked --json
    cause seen source 'built without t/b.h, here with it'
    exits 0 fixture build m.yaml
    says 'building seen: built without t/b.h, now with it'
    rm t/a.h
    exits 0 fixture build m.yaml
    says 'building seen: built with t/a.h, now without it'
}

@test "a private key in a folder reaches no command and no bundle, unless it is named" {
    mkdir t
    fixture keygen t/other
    fixture keygen signer
    lister t | manifest
    exits 2 fixture build m.yaml
    says 'this gives t/other.key, which holds a private key'
    manifest 'checks: {c: {run: {program: p, inputs: [t]}}}' <<<'p: {path: p, file: {source: signer.pub}}'
    exits 2 fixture pack m.yaml --key signer.key -o bundle
    says 'this gives t/other.key'
    lister 't, t/other.key' | manifest
    exits 0 fixture pack m.yaml --key signer.key -o bundle
    exits 2 fixture pack m.yaml --key t/other.key -o bundle
    says 'is the signing key'
}

@test "of a folder in source, the sources are compiled in order and once, and the rest are inputs" {
    put src/value.h '#define VALUE 7'
    put src/b/value.cpp $'#include "../value.h"\nint value() { return VALUE; }'
    put src/main.cpp 'int value(); int main() { return value(); }'
    manifest <<<"p: {path: out/p, program: {source: [src/main.cpp, src], flags: [$BARE]}}"
    exits 0 fixture lock m.yaml
    exits 7 out/p
    exits 0 jq '.fixtures[0]' m.lock
    holds '.command[-4:] == ["src/main.cpp", "src/b/value.cpp", "-o", "out/p"] and (.inputs | length) == 3'
}

@test "one failed build names every undeclared header that the compiler would read" {
    put include/lib/a.h $'#include "deep/b.h"\n#define NEXT <lib/computed.h>\n#include NEXT'
    put include/lib/deep/b.h $'#if __HIP_DEVICE_COMPILE__\n#include "device.h"\n#endif\n#if 0\n#include "never.h"\n#endif'
    touch include/lib/{computed.h,deep/device.h,deep/never.h} local.h
    kernel_source k 1 $'#include <lib/a.h>\n#include "local.h"'
    FLAGS=-Iinclude kernel k | manifest
    exits 1 fixture build m.yaml
    says '5 files are not declared; add include/lib, local.h to the fixture'\''s `inputs` (m.yaml:5:3)'
    says $'they are: include/lib/a.h, include/lib/computed.h, include/lib/deep/b.h, include/lib/deep/device.h, local.h\n'
    FLAGS=-Iinclude kernel k 'inputs: [include/lib, local.h]' | manifest
    exits 0 fixture build m.yaml
}

@test "the search for undeclared headers shows the compiler no key and nothing of git's" {
    fixture keygen key
    put .git/config && put a.h && put after-key.h && put after-git.h
    ln -s .git/config tie.h
    kernel_source k 1 '#include "a.h"
#if 0
#include "key.key"
#include "tie.h"
#endif
#if __has_include("key.key")
#include "after-key.h"
#elif __has_include("tie.h")
#include "after-git.h"
#endif'
    kernel k | manifest
    exits 1 fixture build m.yaml
    says 'k: a.h is not declared'
}

@test "the search for undeclared headers writes through no link that the compiler left" {
    small_toolchain rocm
    sed -i "1a ln -s $PWD/outside include" rocm/bin/hipcc
    mkdir outside
    put include/a.h
    kernel_source k 1 '#include "include/a.h"'
    kernel k | manifest
    exits 1 fixture build m.yaml --rocm rocm
    says 'include/a.h is not declared'
    [[ -z $(ls outside) ]]
}

@test "more undeclared headers than a message holds are all shown" {
    mkdir include
    seq -f 'include/a_header_with_a_long_name_%g.h' 300 | tee names | xargs touch
    kernel_source k 1 "$(sed 's/.*/#include "&"/' names)"
    kernel k | manifest
    exits 1 fixture build m.yaml
    says '300 files are not declared; add include to'
    [[ $(grep -cFf names <<<"$stderr") -ge 300 ]]
}

@test "assembly gives the bytes of clang's own command, and its includes and tools are recorded" {
    cp "$REPO/kernels/fir/gain.s" body.inc
    put asm/plain.s '.include "outer.inc"'
    put asm/outer.inc '.include "body.inc"'
    put asm/macros.S $'#include "value.h"\n.include "body.inc"\n.long VALUE + MORE'
    put asm/value.h '#define VALUE 1'
    manifest <<'YAML'
plain: {path: out/plain.hsaco, kernel: {source: asm/plain.s, flags: [-Iasm]}}
macros: {path: out/macros.hsaco, kernel: {source: asm/macros.S, defines: {MORE: 2}}}
YAML
    exits 1 fixture build m.yaml
    says 'plain: asm/outer.inc, body.inc are not declared'
    says 'macros: asm/value.h, body.inc are not declared'

    sed -i 's/}}$/, inputs: [asm, body.inc]}}/' m.yaml
    exits 0 fixture lock m.yaml
    never_says warning
    exits 0 jq . m.lock
    holds '[.fixtures[].command | join(" ")] == [
        "clang -target amdgcn-amd-amdhsa -mcpu=gfx90a -Iasm asm/plain.s -o out/plain.hsaco",
        "clang -target amdgcn-amd-amdhsa -mcpu=gfx90a -nogpulib -DMORE=2 asm/macros.S -o out/macros.hsaco"]'
    holds '[.toolchain.programs, .toolchain.used[]?.program // {} | keys[]] | any(test("lld")) and any(test("clang"))'
    "/usr/lib/llvm-$CLANG/bin/clang" -target amdgcn-amd-amdhsa -mcpu=gfx90a -Iasm asm/plain.s -o theirs
    cmp theirs out/plain.hsaco

    jq '.toolchain.clang = "3.0"' m.lock >other && mv other m.lock
    exits 1 fixture build m.yaml plain --locked --json
    cause plain toolchain 'built with clang 3.0'
}

chain() {
    put value.txt 7
    put library.cpp $'#include "out/value.h"\nint value() { return VALUE; }'
    put main.cpp 'int value(); int main() { return value(); }'
    manifest 'checks: {c: {run: {program: main}, expect: {exit: 7}}}' <<YAML
main: {path: out/main, program: {source: main.cpp, flags: [$BARE, {path_of: library}]}}
library:
  path: out/libvalue.so
  program: {source: library.cpp, flags: [$BARE, -shared, -fPIC], inputs: [{path_of: header}]}
header:
  path: out/value.h
  publish: false
  command: {argv: [sh, -c, 'sed "s/^/#define VALUE /" value.txt >out/value.h'], inputs: [value.txt]}
YAML
}

@test "a fixture includes and links others, and a check needs only the library" {
    chain
    fixture keygen key
    exits 0 fixture pack m.yaml --key key.key -o bundle
    exits 0 fixture verify bundle --key key.pub --device cpu --json
    holds '.checks[0].status == "passed"'
    exits 0 fixture rebuild bundle --key key.pub --all --json
    statuses reproduced reproduced reproduced

    echo 8 >value.txt
    exits 0 fixture build m.yaml library
    says 'building header: value.txt changed'
    says 'building library: out/value.h changed'
}

@test "nothing is built from a fixture that failed or differs, and one that is not declared is named" {
    chain
    rm value.txt
    exits 2 fixture build m.yaml --json
    holds '[.fixtures[].message][:2] == ["it needs library", "it needs header"]'

    echo 7 >value.txt
    sed -i "s/publish: false/sha256: $(sha256_of main.cpp)/" m.yaml
    exits 1 fixture build m.yaml --json
    statuses failed failed differs

    sed -i 's/, inputs: \[{path_of: header}\]//' m.yaml
    exits 1 fixture build m.yaml library
    says 'out/value.h is not declared; add {path_of: header} to'
}

@test "a library comes with those that it links, and an archive is linked whole" {
    put inner.c 'int inner(void) { return 3; }'
    put outer.c 'int inner(void); int outer(void) { return inner(); }'
    put more.c 'int more(void) { return 4; }'
    put main.cpp 'extern "C" int outer(), more(); int main() { return outer() + more(); }'
    manifest 'checks: {c: {run: {program: main}, expect: {exit: 7}}}' <<YAML
inner: {path: out/libinner.so, command: {argv: [cc, -shared, inner.c, -o, out/libinner.so], inputs: [inner.c]}}
outer: {path: out/libouter.so, command: {argv: [cc, -shared, outer.c, {path_of: inner}, -o, out/libouter.so], inputs: [outer.c]}}
more: {path: out/libmore.a, command: {argv: [sh, -c, cc -c more.c && ar rcD out/libmore.a more.o], inputs: [more.c]}}
main:
  path: out/main
  program:
    source: main.cpp
    flags: [$BARE, {path_of: outer}, -Lout, "-Wl,--whole-archive,-lmore,--no-whole-archive"]
    inputs: [{path_of: more}]
YAML
    exits 0 fixture test m.yaml --device cpu
    never_says warning
}
