#!/usr/bin/env bats
# The CPU device's runtime and its threads, under ThreadSanitizer and AddressSanitizer.
# bats file_tags=debian-12

load common

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    for program in calls kernels; do
        "$REPO/tests/data/hip/run" $program 22 gfx942 1 5 >/dev/null 2>&1
    done
}

# under SANITIZER RUNTIME COMMAND...
under() {
    FIXTURE_DEVICE_TARGET=gfx942 FIXTURE_DEVICE_THREADS=4 \
        TSAN_OPTIONS=atexit_sleep_ms=0:die_after_fork=0 ASAN_OPTIONS=detect_leaks=0 \
        LD_LIBRARY_PATH=$REPO/build/tests/$1 LD_PRELOAD=$(gcc -print-file-name="$2") "${@:3}"
}

# are_clean_under SANITIZER RUNTIME
are_clean_under() {
    cd "$BATS_FILE_TMPDIR" || return
    for program in calls kernels; do
        exits 0 under "$@" ./$program
        says ' pass'
        never_says Sanitizer
    done
}

@test "the runtime's calls and whole kernels have no race in the device" {
    are_clean_under thread libtsan.so
}

@test "the runtime's calls and whole kernels touch no memory of the host's amiss" {
    are_clean_under address libasan.so
}

@test "the sanitizers do watch the device's thread" {
    cc "$REPO/tests/data/hip/misuse.c" "$REPO/build/lib/fixture/libamdhip64.so.6" -o misuse
    run under thread libtsan.so ./misuse race
    [[ $output == *'ThreadSanitizer: data race'*softgpu/hip/* ]]
    run under address libasan.so ./misuse overrun
    [[ $output == *'AddressSanitizer: heap-buffer-overflow'*softgpu/hip/* ]]
}
