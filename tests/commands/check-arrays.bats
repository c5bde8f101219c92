#!/usr/bin/env bats
# What checks read, expect, record and keep: .npy files, narrow floats, written files and faults.
# shellcheck disable=SC2016 # scripts and jq have their own variables

load common
load checks

setup_file() {
    compile_kernels gfx90a
    (cd "$MADE" && /usr/bin/python3 -W ignore "$DATA/arrays.py")
}

# numpy CODE: Debian's own Python has NumPy.
numpy() {
    /usr/bin/python3 -c "import numpy as np; $1"
}

# copy NAME FROM TO EXPECTED [BYTES]: the keys of both buffers, and of what is expected of `to`.
copy() {
    echo "$1: {launch: {object: kernels-gfx90a, kernel: copy_bytes, grid: 1, block: 512,"
    echo "  args: [{buffer: to, $3}, {buffer: from, $2}, {i32: ${5:-96}}]},"
    echo "  expect: {buffers: {${4:+to: {$4\}}}}}"
}

@test "a .npy file gives its data, row-major and little-endian, however NumPy stored it" {
    cp -r "$MADE/good" .
    local file
    for file in good/*.bin; do
        file=${file%.bin}
        # Nothing is copied: `to` shows the file as it is expected, and `from` as an input.
        copy "${file#good/}" "file: $file.npy" "file: $file.bin" "file: $file.npy" 0 |
            sed "s|}}}}\$|}, from: {sha256: $(sha256_of "$file.bin")}}}}|"
    done | manifest kernels-gfx90a
    exits 0 fixture test m.yaml --json
    holds '.checks | length == 37 and all(.message == "to, from are as expected")'
}

@test "a file that is no array of numbers is refused with its cause" {
    cp -r "$MADE/bad" "$MADE/good" .
    head -c 200 good/f4.npy >bad/short.npy
    echo 'version https://git-lfs.github.com/spec/v1' >bad/pointer.npy
    local file
    {
        for file in bad/*; do
            copy "${file#bad/}" "file: $file" "size: 96" ""
        done
        copy other-type "file: good/f4.npy" "type: f32, count: 24" "file: good/f8.npy"
        copy no-type "file: good/V1.npy" "size: 24" "file: good/V1.npy, abs: 1" 24
    } | manifest kernels-gfx90a
    exits 4 fixture test m.yaml --json
    holds 'all(.checks[]; .reason == "missing-input")'
    says "bad/objects.npy holds pickled Python objects"
    says "bad/structured.npy holds a structured type"
    says "bad/strings.npy holds strings"
    says "bad/dates.npy holds dates"
    says "bad/long.npy holds long doubles"
    says "bad/archive.npz is a zip archive"
    says "bad/pickle.npy is a pickle"
    says "it holds a second array"
    says "bad/plain.npy does not start as NumPy's files do"
    says "bad/short.npy has 72 bytes of data, and its shape (2, 3, 4) takes 96"
    says "bad/pointer.npy is a Git LFS pointer"
    says "good/f8.npy holds f64 (<f8), and the check has f32"
    says "no file says what to holds"
}

@test "a mismatch is shown by its index in the shape, and --keep saves what NumPy reads back" {
    cp -r "$MADE/good" .
    numpy 'a = np.load("good/f4.npy"); a[1, 0, 2] += 0.5; a[1, 2, 3] += 4
np.save("wanted.npy", np.asfortranarray(a))'
    {
        copy exact "file: good/f4.npy" "size: 96" "file: wanted.npy"
        copy loose "file: good/f4.npy" "size: 96" "file: wanted.npy, abs: 4"
        copy short "file: good/f4.npy" "size: 92" "file: wanted.npy" 92
    } | manifest kernels-gfx90a
    exits 1 fixture test m.yaml --keep kept --json
    check_is exact failed output "2 of 24 f32" "first: element [1, 0, 2] is 9, expected 9.5" \
        "worst: element [1, 2, 3] is 18, expected 22"
    check_is loose passed
    check_is short failed output "92 bytes" "f32 of shape (2, 3, 4)"
    check_holds exact '.kept == (["to.npy", "from.npy", "stdout", "stderr"] | map("kept/exact/" + .))'
    [[ ! -e kept/loose ]]
    numpy 'a = np.load("good/f4.npy")
for name, b in ("exact/to", a), ("exact/from", a), ("short/to", a.ravel()[:23]):
    kept = np.load(f"kept/{name}.npy"); assert kept.dtype == b.dtype and np.array_equal(kept, b)'
}

@test "a check that counts on a .npy file's header still passes, and is told so" {
    cp -r "$MADE/good" "$MADE/bad" .
    {
        copy whole "file: good/f4.npy" "size: 224" "file: good/f4.npy" 224
        copy digest "file: good/f4.npy" "size: 224" "sha256: $(sha256_of good/f4.npy)" 224
        copy misnamed "file: bad/plain.npy" "size: 192" "file: good/i8.bin" 192
        copy overruns "file: good/f4.npy" "size: 100" "" 100
    } | manifest kernels-gfx90a
    exits 1 fixture test m.yaml --json
    check_is whole passed "" "as plain bytes"
    check_is digest passed "" "as plain bytes"
    check_is misnamed passed "" "does not start as NumPy's files do"
    check_is overruns failed fault
}

@test "narrow floats are scalars and elements" {
    from_hex found.bin 7e 38
    from_hex wanted.bin 7e 3c
    numpy 'np.save("wanted.npy", np.fromfile("wanted.bin", "V1"))'
    {
        copy ocp "file: found.bin" "type: e4m3, count: 2" "file: wanted.npy" 2
        copy near "file: found.bin" "type: e4m3, count: 2" "file: wanted.npy, rel: 0.34" 2
        copy fnuz "file: found.bin" "type: e5m2fnuz, count: 2" "file: wanted.bin" 2
        echo 'halves: {launch: {object: kernels-gfx90a, kernel: halves, grid: 1, block: 1,'
        echo '  args: [{f16: 0.1}, {bf16: -3.14159}, {buffer: to, size: 4}]},'
        echo '  expect: {buffers: {to: {file: halves.bin}}}}'
    } | manifest kernels-gfx90a
    from_hex halves.bin 662e 49c0
    exits 1 fixture test m.yaml --json
    check_is ocp failed output "1 of 2 e4m3" "element [1] is 1, expected 1.5"
    check_is near passed
    check_is fnuz failed output "element 1 is 0.25, expected 0.5"
    check_is halves passed
}

@test "a launch that expects a fault passes only with one" {
    manifest kernels-gfx90a <<'Y'
past: {launch: &past {object: kernels-gfx90a, kernel: store_one, grid: 1, block: 64,
                      args: [{buffer: result, size: 252}]}, expect: {fault: true}}
within: {launch: {<<: *past, block: 63}, expect: {fault: true}}
traps: {launch: {<<: *past, kernel: trap, args: []}, expect: {fault: true}}
halts: {launch: {<<: *past, kernel: halt, args: []}, expect: {fault: true}}
misnamed: {launch: {<<: *past, kernel: store}, expect: {fault: true}}
Y
    exits 1 fixture test m.yaml --json
    check_is past passed "" "it faulted, as expected" store_one
    check_is within failed fault "no kernel faulted"
    check_is traps passed
    check_is halts not-run unsupported
    check_is misnamed failed dispatches
}

@test "the files that a program writes are compared, as arrays, text or digests" {
    cp -r "$MADE/good" .
    numpy 'np.save("flat.npy", np.load("good/f4.npy").ravel())'
    printf 'one\r\ntwo\r\n' >lines.txt
    script writes <<'S'
cp good/big.npy out/a.npy && cp good/f4.bin deep/er/a.f32 && printf 'one\ntwo\n' >a.txt
echo 'not an array' >junk.npy && ln -s a.txt link && echo warned >&2
S
    manifest writes <<'Y'
same:
  run: &run {program: writes, inputs: [good/big.npy, good/f4.bin]}
  expect:
    stderr: {contains: warned}
    files:
      out/a.npy: {file: good/f4-big-fortran.npy}
      deep/er/a.f32: {file: good/f4.npy, rel: 1e-6}
      a.txt: {file: lines.txt}
other:
  run: *run
  expect:
    files:
      out/a.npy: {file: flat.npy}
      deep/er/a.f32: {file: good/i4.npy}
      a.txt: {sha256: 7d7827a65be6937916c2131c5947e75a9fb0ad7e255e6a692e5455ec3f1c76ca}
      junk.npy: {file: flat.npy}
      link: {file: lines.txt}
      absent: {file: lines.txt}
quiet: {run: *run, expect: {stderr: {file: lines.txt}}}
Y
    exits 1 fixture test m.yaml --keep kept --json
    check_is same passed "" "out/a.npy, deep/er/a.f32, a.txt are as expected"
    check_is other failed output "it has f32 of shape (2, 3, 4), and that file has f32 of shape (24,)" \
        "23 of 24 i32" "file a.txt has another sha256" "the program's junk.npy does not start" \
        "link: it is a link" "wrote no absent"
    check_is quiet failed output "its standard error differs from lines.txt at line 1"
    cmp kept/other/files/out/a.npy good/big.npy
    [[ $(<kept/other/stderr) == warned && ! -e a.txt ]]
}

@test "without the sandbox, a file that a check writes leaves the user's own in place" {
    script writes <<<'echo new >result.txt'
    echo new >wanted.txt
    echo mine >result.txt
    MOUNT=$PWD manifest writes <<<'c: {run: {program: writes}, expect: {files: {result.txt: {file: wanted.txt}}}}'
    exits 0 fixture test m.yaml --no-sandbox
    [[ $(<result.txt) == mine ]]
}

@test "--record writes the absent files, or a named check's, and only of a check that holds" {
    cp -r "$MADE/good" .
    script talks <<<'echo out; echo err >&2; echo file >a; exit "$1"'
    {
        copy first "file: good/f4.npy" "type: f32, count: 24" "file: new/y.npy"
        copy second "file: good/i4.bin" "size: 96" "file: new/y.npy"
        copy stale "file: good/i4.bin" "size: 96" "file: good/version-2.npy"
        cat <<'Y'
talks:
  run: {program: talks, args: [3]}
  expect: {exit: 3, stdout: {file: new/out}, stderr: {file: new/err}, reference: {file: new/both},
           files: {a: {file: new/a}}}
breaks: {run: {program: talks, args: [1]}, expect: {stdout: {file: new/never}}}
Y
    } | manifest kernels-gfx90a talks
    exits 4 fixture test m.yaml first
    says '`fixture test --record` writes it'

    exits 1 fixture test m.yaml --record --json
    holds '[.checks[].status] == ["recorded", "failed", "failed", "recorded", "failed"]'
    check_holds first '.recorded == ["new/y.npy"] and .files["new/y.npy"] == $sum' --arg sum "$(sha256_of new/y.npy)"
    [[ $(cat new/{out,err,both,a}) == $'out\nerr\nout\nexit 3\nfile' && ! -e new/never ]]
    cmp good/version-2.npy "$MADE/good/version-2.npy"

    exits 0 fixture test m.yaml stale --record
    says "1 check recorded on the CPU device"
    numpy 'a = np.load("good/f4.npy"); y = np.load("new/y.npy"); stale = np.load("good/version-2.npy")
assert y.dtype == a.dtype and np.array_equal(y, a.ravel())
assert stale.dtype == a.dtype and stale.shape == a.shape and stale.tobytes() == np.load("good/i4.npy").tobytes()'
    exits 0 fixture test m.yaml first stale talks
}

@test "--record and --keep overwrite no key, source or input" {
    script talks <<<'echo out'
    fixture keygen me
    mkdir -p kept/fails
    echo mine | tee data table.h kept/fails/stdout
    cp me.key kept/fails/stderr
    manifest talks <<'Y'
key: {run: {program: talks}, expect: {stdout: {file: me.key}}}
header: {run: {program: talks}, expect: {stdout: {file: table.h}}}
input: {run: {program: talks, inputs: [data]}, expect: {stdout: {file: data}}}
source: {run: {program: talks}, expect: {stdout: {file: talks}}}
fails: {run: {program: talks}, expect: {stdout: {file: kept/fails/stdout}}}
Y
    local before name
    before=$(cat me.key data table.h talks kept/fails/*)
    for name in key header input source; do
        exits 2 fixture test m.yaml "$name" --record
        says "--record: "
    done
    exits 1 fixture test m.yaml fails --keep kept
    says "kept/fails/stderr holds a key"
    says "may not also be kept/fails/stdout of m.yaml"
    exits 2 fixture test m.yaml --keep data
    [[ $(cat me.key data table.h talks kept/fails/*) == "$before" ]]
}

@test "a program finds the libraries that it links by their sonames" {
    echo 'int answer(void) { return 42; }' >ops.c
    echo 'int answer(void); int main(void) { return answer(); }' >main.c
    cc -shared -fPIC ops.c -Wl,-soname,libops.so.1 -o libops.so
    cc main.c libops.so -o main
    cat >m.yaml <<'Y'
schema: 1
name: links
target: gfx90a
fixtures:
  ops: {path: "out/gfx90a:xnack-/libops.so", file: {source: libops.so}}
  main: {path: out/main, command: {argv: [cp, main, out/main], inputs: [main, {path_of: ops}]}}
checks:
  answers: {run: {program: main}, expect: {exit: 42}}
Y
    exits 0 fixture test m.yaml
}
