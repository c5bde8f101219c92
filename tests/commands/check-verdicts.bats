#!/usr/bin/env bats
# Runs that could pass for something that they are not: a pass, or a failure of the code.
# shellcheck disable=SC2016,SC2154 # the scripts expand their own words, and bats sets stderr

load common
load checks

setup_file() {
    hipcc --offload-arch=gfx90a "$DATA/conduct.hip" -o "$MADE/conduct"
}

# says_once TEXT
says_once() {
    [[ $(grep -cF -- "$1" <<<"$output"$'\n'"$stderr") == 1 ]] && return
    printf '"%s" is not on exactly one line of:\n%s\n%s\n' "$1" "$output" "$stderr"
    return 1
}

@test "a program that ends while a kernel is unfinished fails, however it ends" {
    script hides <<<'"$@"; true'
    manifest conduct hides <<'Y'
plain: {run: {program: conduct, args: [leave, plain]}}
quick: {run: {program: conduct, args: [leave, quick]}}
exec: {run: {program: conduct, args: [leave, exec]}}
graph: {run: {program: conduct, args: [leave, graph]}}
signal: {run: {program: conduct, args: [leave, signal]}, expect: {exit: 137}}
child: {run: {program: hides, args: [{path_of: conduct}, leave, signal]}}
return: {run: {program: conduct, args: [leave, return]}, timeout: 2}
done: {run: {program: conduct, args: [leave, done]}}
Y
    exits 1 fixture test m.yaml --json
    for name in plain quick exec graph signal child; do
        check_is $name failed dispatches "spin(int volatile*) [_Z4spinPVi] was unfinished"
    done
    check_is return failed timeout "spin(int volatile*)"
    check_is "done" passed

    exits 125 fixture exec --target gfx90a -- "$MADE/conduct" leave plain
    says "was unfinished"
    exits 137 fixture exec --target gfx90a -- "$MADE/conduct" leave signal
    says "was unfinished"
}

@test "a wrapper that never starts the program fails the check, whatever its status" {
    script fine <<<'echo "$0 $1"'
    manifest fine <<'Y'
zero: {run: {program: fine, args: [word]}, expect: {stdout: {contains: /build/out/fine word}}}
one: {run: {program: fine}, expect: {exit: 1}}
Y
    for wrapper in true false echo cat; do
        exits 1 fixture test m.yaml --wrap $wrapper --json
        check_is zero failed exit "never started"
        check_is one failed exit "never started"
    done
    exits 0 fixture test m.yaml zero --wrap 'env -i'
}

@test "a wrapper hides neither the program's failure nor that it left the program running" {
    script fails <<<'exit 3'
    script slow <<<'sleep 20'
    # shellcheck disable=SC2016 # for the scripts
    script swallows <<<'"$@"; exit 0' && script leaves <<<'"$@" >/dev/null 2>&1 & sleep 1'
    manifest fails slow <<'Y'
unexpected: {run: {program: fails}}
expected: {run: {program: fails}, expect: {exit: 3}}
slow: {run: {program: slow}}
Y
    exits 1 fixture test m.yaml unexpected expected --wrap ./swallows --json
    check_is unexpected failed exit "status 3"
    check_is expected passed
    exits 1 fixture test m.yaml slow --wrap ./leaves --json
    check_is slow failed exit "did not wait"
}

@test "each launch that the device refused is shown once, with the limit that it broke" {
    manifest conduct <<<'careless: {run: {program: conduct, args: [overreach]}}'
    exits 0 fixture test m.yaml --json
    check_holds careless '.refused | length == 4'
    for command in 'test m.yaml' 'exec --target gfx90a ./conduct overreach'; do
        # shellcheck disable=SC2086 # it is several words
        exits 0 fixture $command
        says_once "poke(char*) [_Z4pokePc]: its block has 2048 work-items (64 x 32 x 1), and the limit is 1024"
        says_once "its block has 128 work-items, and the kernel's launch bounds allow 64"
        says_once "70000 bytes of dynamic LDS beside its fixed 0, and the limit is 65536"
        says_once "its grid has a size of 0"
    done
}

@test "a fault or a failed assertion is printed once, with the kernel's name in the source" {
    manifest conduct <<'Y'
faults: {run: {program: conduct, args: [fault]}}
doubts: {run: {program: conduct, args: [doubt]}}
Y
    exits 1 fixture test m.yaml
    says_once "Memory access fault"
    says_once "kernel poke(char*) [_Z4pokePc]"
    says_once "Trap in kernel doubt(int)"
    says_once "value == 42"
    exits 134 fixture exec --target gfx90a ./conduct doubt
    says_once "value == 42"
    for script in './conduct fault' './conduct fault 2>/dev/null'; do
        exits 134 fixture exec --target gfx90a sh -c "$script"
        says_once "Memory access fault"
    done
}

@test "an error that ends a build is printed once, and so is the launcher's" {
    echo 'kernel void k(void) {}' |
        clang-22 -x cl -nogpulib -target amdgcn-amd-amdhsa -mcpu=gfx90a - -o object
    manifest object <<<'greedy: {launch: {object: object, kernel: k, grid: 1, block: 1, shared: 65537}}'
    exits 1 fixture test m.yaml
    says_once "cannot launch the kernel"
    says_once "65537 bytes of dynamic LDS"
    fixture lock m.yaml
    echo >>object
    exits 1 fixture test m.yaml --locked
    says_once "object changed"
    rm object
    exits 2 fixture test m.yaml --summary summary.md
    says_once 'cannot find "object"'
    [[ $(grep -c 'cannot find' summary.md) == 1 ]]
}

@test "exit in a stream's callback runs the program's handlers and ends it" {
    manifest conduct <<'Y'
exits: {run: {program: conduct, args: [callback, exit]}, expect: {exit: 7, stdout: {contains: leaving}}}
waits: {run: {program: conduct, args: [callback, wait]}}
Y
    exits 4 fixture test m.yaml --json
    check_is exits passed
    check_is waits not-run unsupported "callback" "waits for the device"
}

@test "many small allocations of every kind fit in little memory, and an overrun still faults" {
    manifest conduct <<'Y'
many: {run: {program: conduct, args: [hoard, "300000", "15"]}}
after: {run: {program: conduct, args: [hoard, "10000", "16"]}}
before: {run: {program: conduct, args: [hoard, "10000", "-1"]}}
far: {run: {program: conduct, args: [hoard, "100", "8192"]}}
Y
    exits 1 fixture test m.yaml --memory-limit 256 -j 2 --json
    check_is many passed
    check_is after failed fault "16 bytes" "0 bytes past its end"
    check_is before failed fault "16 bytes" "1 byte before its start"
    check_is far failed fault
}

@test "a host without the memory, threads or disk is no failure of the check" {
    script fills <<<'head -c 1 /dev/zero >/dev/full'
    script mute <<<'FIXTURE_DEVICE_REPORT=/dev/full "$@"; true'
    script capped <<<'ulimit -f 1; exec head -c 9999 /dev/zero >/tmp/large'
    manifest conduct fills mute capped <<'Y'
memory: {run: {program: conduct, args: [want, "1000000000"]}}
copes: {run: {program: conduct, args: [want, "1000000000"]}, expect: {exit: 1}}
absurd: {run: {program: conduct, args: [want, "1000000000000000"]}}
thread: {run: {program: conduct, args: [starve]}}
disk: {run: {program: fills}}
size: {run: {program: capped}}
report: {run: {program: mute, args: [{path_of: conduct}, fault]}}
Y
    exits 1 fixture test m.yaml --memory-limit 256 --json
    check_is memory not-run host "hipMalloc of 1000000000 bytes" "--memory-limit is 256 MiB"
    check_is copes passed
    check_is absurd failed exit
    check_is thread not-run host
    check_is disk not-run host "No space left"
    check_is size not-run host "ulimit -f"
    check_is report not-run host "cannot write its report"
}

@test "kernels with AddressSanitizer are unsupported, also where a program loads them" {
    local clang=(clang-22 -x cl -nogpulib -target amdgcn-amd-amdhsa -mcpu=gfx90a:xnack+)
    echo 'kernel void k(global int *p) { *p = 1; }' >k.cl
    echo 'void __asan_report_store4(ulong address) {}' >runtime.cl
    "${clang[@]}" -c -Xclang -fsanitize=address k.cl
    "${clang[@]}" -c runtime.cl
    ld.lld-22 -shared k.o runtime.o -o sanitized
    cc "$DATA/loader.c" "$DEVICE/libamdhip64.so.6" -o loader
    manifest sanitized loader <<'Y'
launched: {launch: {object: sanitized, kernel: k, grid: 1, block: 1, args: [{buffer: x, size: 4}]}}
loaded: {run: {program: loader, args: [{path_of: sanitized}, k]}}
Y
    exits 4 fixture test m.yaml --json
    check_is launched not-run unsupported AddressSanitizer
    check_is loaded not-run unsupported AddressSanitizer
}

@test "a program whose own AddressSanitizer outgrows the limit on memory is not run" {
    clang-22 -fsanitize=address -xc - -o sanitized <<<'int main(void) { return 0; }'
    manifest sanitized <<<'starts: {run: {program: sanitized}}'
    exits 4 fixture test m.yaml --json
    check_is starts not-run host --memory-limit
}

@test "all that is in the pipe when a program ends is kept" {
    cc -xc - -o bursts <<'C'
#define _GNU_SOURCE
#include <fcntl.h>
#include <unistd.h>
int main(void)
{
    static char zeros[1 << 20];
    fcntl(1, F_SETPIPE_SZ, sizeof zeros);
    _exit(write(1, zeros, sizeof zeros) != sizeof zeros);
}
C
    head -c 1M /dev/zero >zeros
    for name in {a..h}; do
        echo "$name: {run: {program: bursts}, expect: {stdout: {file: zeros}}}"
    done | MOUNT=$BATS_FILE_TMPDIR/mount manifest bursts
    exits 0 fixture test m.yaml
    exits 0 fixture test m.yaml --no-sandbox
}

@test "a check stops if its fixture is replaced before or while it runs, unless by the same bytes" {
    script first <<<'touch "$1/began"; until [ -e "$1/changed" ]; do sleep 0.05; done'
    script second <<<false
    manifest first second <<Y
first: {run: {program: first, args: [$PWD/signals]}}
second: {run: {program: second}}
Y
    # meanwhile COMMAND: runs it while the first check waits.
    meanwhile() {
        rm -rf signals
        { until [[ -e signals/began ]]; do sleep 0.05; done && sh -c "$1" && touch signals/changed; } &
        run --separate-stderr fixture test m.yaml -j 1 --wrap env --wrap-output signals --json
        wait $!
    }
    meanwhile 'cp /bin/true new && mv new out/second'
    check_is first passed
    check_is second not-run missing-input "out/second" changed
    meanwhile 'cp /bin/true new && mv new out/first'
    check_is first not-run missing-input "while the check ran"
    check_is second failed exit
    meanwhile 'for name in first second; do cp $name new && mv new out/$name; done'
    check_is first passed
    check_is second failed exit
}

@test "checks that run at once share the processors" {
    script counts <<<'echo "$FIXTURE_DEVICE_THREADS"; false'
    local processors name
    processors=$(nproc)
    for name in $(seq $((2 * processors))); do echo "c$name: {run: {program: counts}}"; done | manifest counts
    exits 1 fixture test m.yaml -j "$processors" --json
    check_holds c1 '.stdout == "1\n"'
    exits 1 fixture test m.yaml c1 -j $((processors + 1)) --json
    check_holds c1 ".stdout == \"$processors\\n\""
}

@test "a shard without checks says so" {
    script fine <<<true
    manifest fine <<<'only: {run: {program: fine}}'
    exits 0 fixture test m.yaml --shard 2/2
    says "shard 2/2 has no checks"
    exits 0 fixture test m.yaml --shard 1/2
    never_says "no checks"
}
