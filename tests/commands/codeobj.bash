# Makes code objects and their containers with LLVM's own tools.

CODE=$REPO/tests/data/codeobj
LLVM=/usr/lib/llvm-22/bin

# device_code TARGET OUTPUT [FLAG...]: a bare code object from kernels.hip.
device_code() {
    "$LLVM/clang" -x hip -nogpuinc -nogpulib -O1 --cuda-device-only --no-gpu-bundle-output \
        --offload-arch="$1" -o "$2" "${@:3}" "$CODE/kernels.hip"
}

# host_program OUTPUT FLAG...: a program with a fat binary, from kernels.hip.
host_program() {
    "$LLVM/clang" -x hip -nogpuinc -nogpulib -O1 -no-hip-rt -o "$1" "${@:2}" "$CODE/kernels.hip" \
        -lamdhip64
}

# assemble TARGET SOURCE OUTPUT: an unlinked object at OUTPUT.o, and the linked one at OUTPUT.
assemble() {
    "$LLVM/llvm-mc" -triple=amdgcn-amd-amdhsa -mcpu="$1" --amdhsa-code-object-version=5 \
        -filetype=obj -o "$3.o" "$2"
    "$LLVM/ld.lld" -shared -o "$3" "$3.o"
}

# offload_bundle OUTPUT TARGET=FILE... [FLAG...], by $BUNDLER or else clang 22's.
offload_bundle() {
    local output=$1 word ids=host-x86_64-unknown-linux-gnu- words=(--input=/dev/null)
    for word in "${@:2}"; do
        if [[ $word == -* ]]; then
            words+=("$word")
        else
            ids+=,hipv4-amdgcn-amd-amdhsa--${word%%=*}
            words+=("--input=${word#*=}")
        fi
    done
    "${BUNDLER:-$LLVM/clang-offload-bundler}" --type=o --targets="$ids" "${words[@]}" \
        --output="$output"
}

# compress_bundle VERSION zlib|zstd INPUT OUTPUT: also in the forms that no bundler here writes.
compress_bundle() {
    perl -MCompress::Zlib -MDigest::MD5=md5 -0777 -e '
        my ($version, $method, $input) = @ARGV;
        open my $file, "<:raw", $input or die;
        my $plain = <$file>;
        my $stream = $method eq "zlib" ? compress($plain) : `zstd -qc --no-check "$input"`;
        my @sizes = ([], ["V"], ["VV", 24 + length $stream], ["QQ", 32 + length $stream]);
        my ($form, @total) = @{$sizes[$version]};
        print pack("a4vv${form}a8", "CCOB", $version, $method eq "zstd" ? 1 : 0, @total,
            length $plain, md5($plain)), $stream' "$1" "$2" "$3" >"$4"
}

# put_bytes FILE OFFSET BYTES: overwrites in place; BYTES has printf's escapes.
put_bytes() {
    printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}
