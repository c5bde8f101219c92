#!/usr/bin/env bats
# An image of this machine's real toolchain, and building and checking in it.
# shellcheck disable=SC2154 # registry.bash sets registry

load common
load bundle
load registry
load images

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    mkdir project
    cp "$REPO"/kernels/{odd_sum,saxpy}.hip project
    cat >project/m.yaml <<'YAML'
schema: 1
name: captured
target: gfx90a
fixtures:
  sum: {path: out/sum, program: {source: odd_sum.hip, inputs: [saxpy.hip], defines: {COUNT: 10}}}
checks:
  sums: {run: {program: sum}, expect: {dispatches: 1}}
YAML
    fixture capture project/m.yaml -o oci:toolchain:v1 --json >captured.json
    fixture lock project/m.yaml
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    cp -r "$BATS_FILE_TMPDIR/project/." .
    toolchain=$BATS_FILE_TMPDIR/toolchain
}

teardown() {
    stop_servers
}

# A project that needs no compiler: a script that reads a file of the install.
small_project() {
    put rocm/lib/libhipx.so
    put rocm/share/used
    put rocm/share/unused
    printf '#!/bin/sh\ncat %s/rocm/share/used\n' "$PWD" >reader
    chmod +x reader
    cat >m.yaml <<'YAML'
schema: 1
name: small
target: gfx90a
fixtures:
  library: {path: out/library, file: {source: {rocm: lib/libhipx.so}}}
  reader: {path: out/reader, file: {source: reader}}
checks:
  reads: {run: {program: reader}}
YAML
}

@test "a build in the image has the record of a build here, and the bytes of hipcc in that container" {
    exits 0 fixture lock m.yaml --image "oci:$toolchain" --cache cache
    diff <(jq 'del(.toolchain.image)' m.lock) <(jq . "$BATS_FILE_TMPDIR/project/m.lock")
    [[ $(jq -r .toolchain.image m.lock) == $(jq -r .image.digest "$BATS_FILE_TMPDIR/captured.json") ]]
    exits 0 fixture build m.yaml --image "oci:$toolchain" --cache cache --json
    holds '.fixtures[0].status == "cached"'

    umoci raw unpack --rootless --image "$toolchain:v1" container
    mv out/sum ours
    mapfile -t command < <(jq -r '.fixtures[0].command[]' m.lock)
    bwrap --bind container / --dev /dev --proc /proc --bind . /build --chdir /build --clearenv \
        --setenv PATH /usr/bin:/bin "${command[@]}"
    cmp ours out/sum
    [[ ! -e container/usr/bin/make && ! -e container/usr/include/zstd.h ]]
}

@test "a compiler in the image sees none of this machine's files" {
    sed -i '1i #include <zstd.h>' odd_sum.hip
    [[ -e /usr/include/zstd.h ]]
    exits 1 fixture build m.yaml --image "oci:$toolchain"
    says "'zstd.h' file not found"
}

@test "a compiler is found behind absolute links, and among wheels on the image's PATH" {
    local wheel=/opt/venv/lib/python3.12/site-packages/_rocm_sdk_devel prefix
    umoci raw unpack --rootless --image "$toolchain:v1" root
    sed -i '1i #include <vendor.h>' odd_sum.hip
    for prefix in /opt/rocm-7 "$wheel"; do
        put "root$prefix/include/vendor.h" "// $prefix"
        put "root$prefix/bin/hipcc" $'#!/bin/sh\nexec /usr/bin/hipcc -isystem '"$prefix"'/include "$@"'
    done
    put root/opt/venv/bin/hipcc $'#!/opt/venv/bin/python\nimport sys'
    chmod +x root/{opt/rocm-7,opt/venv,"$wheel"}/bin/hipcc
    tar -cf wheels.tar -C root .
    COMPRESS='cat' EDIT='.config.Env = ["PATH=/opt/venv/bin:/usr/bin"]' layout image wheels.tar
    exits 0 fixture lock m.yaml --image oci:image --cache cache
    exits 0 jq .toolchain m.lock
    holds ".location == \"/opt/venv\" and .used[0].header[\"${wheel#/opt/venv/}/include/vendor.h\"]"

    mkdir -p root/etc/alternatives
    ln -s /opt/rocm-7 root/etc/alternatives/rocm
    ln -s /etc/alternatives/rocm root/opt/rocm
    exits 0 fixture lock m.yaml --image rootfs:root
    exits 0 jq .toolchain m.lock
    holds '.location == "/opt/rocm-7" and .used[0].header["include/vendor.h"]'
}

@test "a program that this machine cannot link runs in the image, and its result says so" {
    umoci raw unpack --rootless --image "$toolchain:v1" root
    echo 'int only_there(void) { return 0; }' | cc -shared -xc - -o root/usr/lib/libonly.so
    echo 'extern "C" int only_there(); int ignored = only_there();' >>odd_sum.hip
    sed -i 's/inputs:/flags: [-lonly], &/' m.yaml
    # The device needs it, so it is lent.
    rm root/usr/lib/*/libmsgpack*
    exits 0 fixture test m.yaml --image rootfs:root --json
    holds '.checks[0] | .status == "passed" and .image == "rootfs:root" and .dispatches == 1'
    exits 0 fixture test m.yaml --image rootfs:root
    says 'in the image'

    fixture keygen ci
    exits 0 fixture pack m.yaml --image rootfs:root --key ci.key -o b.tar.zst
    exits 4 fixture verify b.tar.zst --key ci.pub
    says libonly.so
    exits 4 fixture verify b.tar.zst --key ci.pub --image 127.0.0.1:1/absent
    says 'it could run in the image 127.0.0.1:1/absent'
    exits 0 fixture verify b.tar.zst --key ci.pub --image rootfs:root
    mv ci.key root/usr/lib
    exits 2 fixture pack m.yaml --image rootfs:root --key root/usr/lib/ci.key -o b.tar.zst
    says 'where compilers run'
}

@test "a program that this machine can link runs here" {
    exits 0 fixture test m.yaml --image "oci:$toolchain" --json
    holds '.checks[0] | .status == "passed" and (has("image") | not)'
}

@test "a run area's image carries over in import, and serves rebuild --pull" {
    start_registry
    skopeo copy -q --dest-tls-verify=false "oci:$toolchain:v1" "docker://$registry/rocm:7"
    jq -n --arg image "$registry/rocm:7" --arg digest "$(sha256_of out/sum)" '{
        schema: "aorta.sanitizer_run_area/0.1", target: "gfx90a", recipe: "daily.yaml",
        container_image: $image, digests: {command: "/build/out/sum"},
        artifacts_not_published: [{path: "out/sum", sha256: $digest}],
        rebuild: [{path: "out/sum",
                   commands: ["hipcc --offload-arch=gfx90a -DCOUNT=10 odd_sum.hip -o out/sum"]}]}' >env.json
    exits 0 fixture import env.json --root .
    [[ $(yq -r .toolchain.image <<<"$output") == "$registry/rocm:7" ]]
    ROCM_PATH=/nowhere exits 4 fixture rebuild env.json --root . --plain-http
    [[ $stderr == *"--image $registry/rocm:7 --pull" ]]
    ROCM_PATH=/nowhere exits 0 fixture rebuild env.json --root . --plain-http --pull --json
    holds '.fixtures[0].status == "reproduced"'

    sed -i "s,$registry/rocm:7,rootfs:/," env.json
    exits 0 fixture import env.json --root .
    says 'ignoring the container_image'
    [[ $output != *toolchain* ]]
}

@test "the same files give the same digest, in a layout and in a registry" {
    small_project
    exits 0 fixture capture m.yaml --rocm rocm -o oci:small
    digest=$output
    tar -tf "small/blobs/sha256/$(skopeo inspect oci:small | jq -r '.Layers[0][7:]')" >members
    grep -q rocm/share/used members
    run ! grep -q unused members

    start_registry
    touch -d yesterday rocm/share/used
    chmod g+w rocm/share/used
    exits 0 fixture capture m.yaml --rocm rocm -j1 -o "$registry/small:v1" --plain-http
    [[ $output == "$registry/small@$digest" ]]
    exits 0 fixture capture m.yaml --image "$output" --pull --plain-http -o oci:small:again
    [[ $output == "$digest" && $(umoci ls --layout small | sort | xargs) == 'again latest' ]]
}

@test "an image in which a check no longer passes is not written" {
    small_project
    printf '#!/bin/sh\nls %s/rocm/share | grep -q unused\n' "$PWD" >reader
    exits 1 fixture capture m.yaml --rocm rocm -o oci:small
    says 'nothing was written'
    says 'the check reads no longer passes'
    [[ ! -e small ]]
}

@test "a place that cannot take an image is refused before any work" {
    for place in oci:. oci:m.yaml docker-archive:new.tar rootfs:new none; do
        exits 2 fixture capture m.yaml -o "$place"
        never_says building
    done
}
