# Small images, made by tar and jq so that none depends on the code under test.

export no_proxy='*' NO_PROXY='*'

architecture=$(dpkg --print-architecture)

# stored LAYOUT FILE TYPE: makes the file a blob, and prints its descriptor.
stored() {
    local digest
    digest=$(sha256_of "$2")
    mkdir -p "$1/blobs/sha256"
    cp "$2" "$1/blobs/sha256/$digest"
    printf '{"mediaType": "%s", "digest": "sha256:%s", "size": %d}\n' "$3" "$digest" "$(wc -c <"$2")"
}

# layout DIR TAR...: an image of those layers, tagged v1, and its digest in $digest. COMPRESS is the
# command for each layer, and EDIT a jq filter for the configuration.
layout() {
    local folder=$1 tar
    shift
    for tar in "$@"; do
        ${COMPRESS:-gzip} <"$tar" >blob
        stored "$folder" blob application/vnd.oci.image.layer.v1.tar+gzip
    done >layers.json
    for tar in "$@"; do echo "\"sha256:$(sha256_of "$tar")\""; done |
        jq -s "{architecture: \"$architecture\", os: \"linux\", rootfs: {type: \"layers\", diff_ids: .}}
            | ${EDIT:-.}" >config.json
    stored "$folder" config.json application/vnd.oci.image.config.v1+json |
        jq --slurpfile layers layers.json '{schemaVersion: 2, config: ., layers: $layers}' >manifest.json
    tag "$folder" manifest.json application/vnd.oci.image.manifest.v1+json
}

# tag LAYOUT FILE TYPE
tag() {
    echo '{"imageLayoutVersion": "1.0.0"}' >"$1/oci-layout"
    stored "$@" | jq '{schemaVersion: 2, manifests:
        [. + {annotations: {"org.opencontainers.image.ref.name": "v1"}}]}' >"$1/index.json"
    # shellcheck disable=SC2034 # for the tests
    digest=sha256:$(sha256_of "$2")
}

# put PATH [TEXT]
put() {
    mkdir -p "$(dirname "$1")"
    echo "${2-$1}" >"$1"
}

# An install that has only a library, behind absolute links as AMD's packages have it, in base.tar,
# and a manifest that copies the library.
write_base() {
    put base/opt/rocm-7/lib/libhipx.so "${1-from the image}"
    mkdir -p base/etc/alternatives
    ln -sfn /etc/alternatives/rocm base/opt/rocm
    ln -sfn /opt/rocm-7 base/etc/alternatives/rocm
    tar -cf base.tar -C base .
    cat >m.yaml <<'YAML'
schema: 1
name: sample
target: gfx90a
fixtures:
  library: {path: out/library, publish: false, file: {source: {rocm: lib/libhipx.so}}}
YAML
}

# takes REF [OPTION...]: the build gets its file from that image.
takes() {
    rm -rf out
    exits 0 fixture build m.yaml --image "$@"
    [[ $(<out/library) == 'from the image' ]]
}

# The files of the cache's only image.
root() {
    fixture cache --json | jq -er '.cache.images | select(length == 1)[0].path + "/root"'
}

no_image_is_whole() {
    fixture cache --json | jq -e 'all(.cache.images[]; .reference == null)' >/dev/null
}

# noise_layer BYTES: noise.tar, which does not compress.
noise_layer() {
    head -c "$1" /dev/urandom >noise
    tar -cf noise.tar noise
}
