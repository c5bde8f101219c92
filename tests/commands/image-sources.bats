#!/usr/bin/env bats
# Where images come from, how they are recorded, and when a rebuild turns to one.
# shellcheck disable=SC2154 # images.bash sets digest, and registry.bash registry

load common
load bundle
load registry
load images

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    export FIXTURE_CACHE=$PWD/cache HOME=$PWD DOCKER_CONFIG=$PWD/docker XDG_RUNTIME_DIR=$PWD/run
    write_base
    layout image base.tar
}

teardown() {
    stop_servers
}

# upload NAME [SKOPEO-OPTION...]: ./image to the registry, and its reference by digest in $pinned.
upload() {
    skopeo copy -q --dest-tls-verify=false --digestfile uploaded "${@:2}" oci:image:v1 \
        "docker://$registry/$1"
    pinned=$registry/${1%:*}@$(<uploaded)
}

recorded_image() {
    jq -r .toolchain.image m.lock
}

@test "images that umoci and skopeo wrote are read, in every form" {
    umoci init --layout built
    umoci new --image built:v1
    put early/opt/rocm-7/lib/libhipx.so 'to be replaced'
    umoci insert --rootless --image built:v1 early /
    umoci insert --rootless --opaque --image built:v1 base/opt/rocm-7 /opt/rocm-7
    umoci config --image built:v1 --config.env ROCM_PATH=/opt/rocm-7
    skopeo copy -q oci:built:v1 docker-archive:saved.tar:example.com/rocm:7
    skopeo copy -q --dest-compress-format zstd oci:built:v1 oci:zstd
    gzip -k saved.tar
    for image in oci:built{,:v1} oci:zstd docker-archive:saved.tar{,.gz,:example.com/rocm:7}; do
        rm -rf cache
        ROCM_PATH=/nowhere takes "$image"
        takes "$image"
        never_says unpacking
    done
    exits 2 fixture build m.yaml --image oci:built:v2
    says 'its tags are: v1'
    exits 2 fixture build m.yaml --image docker-archive:saved.tar:example.com/other
    says example.com/rocm:7
}

@test "a damaged layer in Docker's archive is refused" {
    skopeo copy -q oci:image:v1 docker-archive:saved.tar
    sed -i 's/from the image/from elsewhere/' saved.tar
    exits 3 fixture build m.yaml --image docker-archive:saved.tar
    says 'not the layer that'
    no_image_is_whole
}

@test "wheels are found by the image's own PATH, and Tensile files by its own variables" {
    site=wheels/opt/venv/lib/python3.12/site-packages
    put "$site/_rocm_sdk_core/lib/libhipx.so" 'from the image'
    put "$site/_rocm_sdk_libraries_gfx90a/lib/hipblaslt/library/TensileLibrary_gfx1100.co"
    mkdir wheels/opt/venv/bin
    tar -cf wheels.tar -C wheels .
    EDIT='.config.Env = ["PATH=/opt/venv/bin:/usr/bin"]' layout image wheels.tar
    takes oci:image
    echo '  gemm: {path: out/gemm, tensile: {library: hipblaslt, type: SS, transpose: NT}}' >>m.yaml
    HIPBLASLT_TENSILE_LIBPATH=$PWD exits 4 fixture build m.yaml --image oci:image
    says "  /${site#*/}/_rocm_sdk_libraries_gfx90a/lib/hipblaslt/library"
    says 'Its targets: gfx1100'

    layout image wheels.tar
    exits 4 fixture build m.yaml --image oci:image
    says 'no ROCm install was found in the image oci:image'
}

@test "an index gives this machine's image, in OCI's types and in Docker's" {
    stored image manifest.json application/vnd.oci.image.manifest.v1+json >ours.json
    write_base 'for another processor'
    EDIT='.architecture = "s390x"' layout image base.tar
    exits 4 fixture build m.yaml --image oci:image
    says "it is for linux/s390x, and this machine is linux/$architecture"
    stored image manifest.json application/vnd.oci.image.manifest.v1+json >other.json
    jq -s "{schemaVersion: 2, manifests: [
        .[0] + {platform: {os: \"linux\", architecture: \"s390x\"}},
        .[1] + {platform: {os: \"linux\", architecture: \"$architecture\"}}]}" other.json ours.json >list.json
    tag image list.json application/vnd.oci.image.index.v1+json
    takes oci:image

    start_registry
    for format in oci v2s2; do
        rm -rf cache
        upload "$format:v1" --all --format "$format"
        takes "$registry/$format:v1" --pull --plain-http --json
        holds ".image == \"$pinned\""
    done
}

@test "nothing is fetched without --pull, and a tag moves only with it" {
    start_registry
    upload rocm:v1
    echo "toolchain: {image: '$registry/rocm:v1'}" >>m.yaml
    exits 4 fixture lock m.yaml --plain-http
    says "the image $registry/rocm:v1"
    [[ $stderr == *'fixture lock m.yaml --plain-http --pull' ]]
    exits 0 fixture lock m.yaml --plain-http --pull -v
    [[ $(recorded_image) == "$pinned" ]]
    first=$pinned

    write_base newer
    echo "toolchain: {image: '$registry/rocm:v1'}" >>m.yaml
    layout image base.tar
    upload rocm:v1
    exits 0 fixture build m.yaml --locked -v
    never_says GET
    exits 1 fixture build m.yaml --locked --plain-http --pull
    [[ $stderr == *"fixture build m.yaml --locked --plain-http --image $first --pull" ]]
    exits 0 fixture build m.yaml --locked --plain-http --image "$first" --pull -v
    never_says GET
}

@test "a private registry's image is fetched with Docker's login" {
    mkdir sample docker
    make_registry_secrets 2>/dev/null
    cp sample/* .
    start_secure_registry
    upload rocm:v1 --dest-creds 'tester:open: sesame'
    exits 4 fixture build m.yaml --image "$pinned" --pull --ca-file ca.pem
    says 'docker login'
    echo "{\"auths\": {\"$registry\": {\"auth\": \"$(basic_secret)\"}}}" >docker/config.json
    takes "$pinned" --pull --ca-file ca.pem
}

@test "a download that was cut goes on where it stopped, and other bytes are refused" {
    noise_layer 2000000
    layout image base.tar noise.tar
    start_registry
    upload rocm:v1
    serve relay "$REPO/tests/data/registry/killing-relay" "${registry#*:}" "$registry_pid" down
    exits 4 fixture build m.yaml --image "$relay/rocm:v1" --pull --plain-http --retries 0
    no_image_is_whole
    cp -a cache spoiled
    start_registry
    takes "$registry/rocm:v1" --pull --plain-http -v
    says ': 206'
    cmp noise "$(root)/noise"

    flip_bit spoiled/images/*/work/2-* 100
    takes "$registry/rocm:v1" --pull --plain-http --cache spoiled
    flip_bit "$(find storage -size +1000k)" 100
    exits 3 fixture build m.yaml --image "$registry/rocm:v1" --pull --plain-http --cache fresh
    says 'sent other bytes'
}

@test "a record holds no path: a local image by its digest, and a rootfs not at all" {
    exits 0 fixture lock m.yaml --image oci:image
    [[ $(recorded_image) == "$digest" ]]
    takes "$digest"
    exits 4 fixture rebuild m.yaml --cache empty
    says "the image $digest"
    says '--image oci:DIR'
    exits 1 fixture build m.yaml --locked --image rootfs:base
    says "built with the image $digest, here no image"
    exits 0 fixture lock m.yaml --image rootfs:base
    [[ $(recorded_image) == null ]]

    sed -i '2i "toolchain": {"image": "rootfs:/"},' m.lock
    exits 2 fixture rebuild m.yaml
    says '"image" must be a reference by digest'
}

@test "a manifest's local image is found from its root, and none is this machine" {
    echo 'toolchain: {image: "oci:image:v1"}' >>m.yaml
    exits 0 env -C base fixture lock ../m.yaml
    exits 0 env -C base fixture rebuild ../m.yaml --cache ../empty
    put own/lib/libhipx.so 'from this machine'
    exits 0 fixture build m.yaml --image none --rocm own
    [[ $(<out/library) == 'from this machine' ]]
    exits 4 fixture build m.yaml --no-sandbox
    says --in-image
}

@test "a faulty name of an image gets its cause" {
    while IFS='|' read -r name cause; do
        exits 2 fixture build m.yaml --image "$name"
        says "$cause"
    done <<'CASES'
./image|put oci:
oci:|lacks a path
oci:base|rootfs:DIR
rootfs:absent|no folder
docker-archive:absent.tar|cannot open
sha256:12|64 hexadecimal
localhost/ROCm|lower-case
CASES
    exits 2 fixture build m.yaml --image none --in-image none
    echo 'toolchain: {image: "rootfs:base"}' >>m.yaml
    exits 2 fixture build m.yaml
    says 'm.yaml:6:20: a rootfs:'
}

@test "a rebuild takes this machine's install if it is the recorded one, and otherwise the image" {
    start_registry
    upload rocm:v1
    fixture keygen ci
    fixture keygen other
    exits 4 fixture pack m.yaml --key ci.key -o b.tar.zst --in-image "$registry/rocm:v1"
    says 'needs its digest'
    exits 0 fixture pack m.yaml --key ci.key -o b.tar.zst --in-image "$pinned" --rocm base/opt/rocm-7
    statement_of b.tar.zst | jq -e "[.predicate.buildDefinition.resolvedDependencies[].name] | index(\"$pinned\")"

    options=(b.tar.zst --key ci.pub --plain-http)
    exits 0 fixture rebuild "${options[@]}" --rocm base/opt/rocm-7 --pull -v
    never_says GET
    exits 3 fixture verify b.tar.zst --key other.pub --rebuild --pull --plain-http -v
    never_says GET

    put own/lib/libhipx.so 'from this machine'
    exits 4 fixture rebuild "${options[@]}" --rocm own
    says "not the recorded one: the image $pinned"
    [[ $stderr == *' --pull' ]]
    exits 1 fixture rebuild "${options[@]}" --rocm own --image none
    read -ra remedy <<<"${stderr##*$'\n'}"
    exits 0 "${remedy[@]}" --json
    holds ".fixtures[0].status == \"reproduced\" and .image == \"$pinned\" and .bundle.image == .image"

    exits 0 fixture report b.tar.zst --key ci.pub -o site
    for page in site/{index.html,REPRODUCE.md}; do
        grep -F "$pinned" "$page"
        grep -F 'fixture verify b.tar.zst --key ci.pub --rebuild --pull' "$page"
    done
}

@test "a mismatch with no image on record says how to get one" {
    exits 0 fixture lock m.yaml --rocm base/opt/rocm-7
    put own/lib/libhipx.so 'from this machine'
    exits 1 fixture rebuild m.yaml --rocm own --json
    holds '.remedy | .command == "fixture rebuild m.yaml --image REF --pull" and (.message | test("capture"))'
}

@test "the source of a bundle is signed, and shown as the signer's word" {
    fixture keygen ci
    commit=$(printf '%040d' 7)
    pack=(fixture pack m.yaml --image oci:image --key ci.key -o b.tar.zst --source)
    exits 2 "${pack[@]}" https://example.com/r.git@main
    exits 2 "${pack[@]}" "https://user:barley@example.com/r.git@$commit"
    never_says barley
    exits 0 "${pack[@]}" "git@example.com:r.git@$commit"
    exits 0 "${pack[@]}" "https://example.com/<r>.git@$commit"
    statement_of b.tar.zst | jq -e ".predicate.buildDefinition.resolvedDependencies[-1] ==
        {uri: \"git+https://example.com/<r>.git\", digest: {gitCommit: \"$commit\"}}"
    for command in verify inspect; do
        exits 0 fixture "$command" b.tar.zst --key ci.pub
        says "<r>.git@$commit (the signer's word)"
    done
    exits 0 fixture report b.tar.zst --key ci.pub -o site
    grep -F "&#60;r&#62;.git@$commit" site/index.html
    grep -F "$commit" site/REPRODUCE.md
}
