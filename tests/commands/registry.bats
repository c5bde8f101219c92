#!/usr/bin/env bats
# push and pull against Debian's docker-registry, beside skopeo and oras.
# shellcheck disable=SC2154 # start_registry and serve set the addresses

load common
load bundle
load registry

setup_file() {
    pack_sample
    make_registry_secrets
}

setup() {
    enter_registry_sample
}

teardown() {
    stop_servers
}

# behind_relay up|down: the registry as $relay, through which a large transfer kills it.
behind_relay() {
    serve relay "$REPO/tests/data/registry/killing-relay" "${registry#*:}" "$registry_pid" "$1"
}

pack_large() {
    add_noise "$1"
    fixture pack project/bundle.yaml --key ci.key -o good.tar.zst
}

@test "a bundle goes up and comes down whole, by tag and by digest, over TLS with a password" {
    start_secure_registry
    sign_in
    exits 0 fixture push good.tar.zst "$registry/team/sample:v1" --ca-file ca.pem
    pinned=$output
    [[ $pinned == "$registry/team/sample@sha256:"* ]]
    for reference in "$registry/team/sample:v1" "$pinned" "oci://${pinned/@/:moved@}"; do
        rm -f pulled.tar.zst
        SSL_CERT_FILE=ca.pem exits 0 pull "$reference" --json
        holds ".registry.reference == \"$pinned\" and .bundle.name == \"sample\""
        cmp good.tar.zst pulled.tar.zst
    done
    nothing_is_left
}

@test "pushing the same bundle gives the same digest, and skips the blob" {
    start_registry
    exits 0 fixture push good.tar.zst "$registry/sample" --plain-http --json
    holds ".registry | .transferred and .layer == \"sha256:$(sha256_of good.tar.zst)\""
    digest=$(jq -r .registry.digest <<<"$output")
    cp good.tar.zst renamed.bundle
    exits 0 fixture push renamed.bundle "$registry/sample:v2" --plain-http --json -v
    holds ".registry | .digest == \"$digest\" and (.transferred | not)"
    never_says POST
    exits 0 fixture push good.tar.zst "$registry/other@$digest" --plain-http
    exits 2 fixture push good.tar.zst "$registry/other@sha256:$(sha256_of ci.pub)" --plain-http
    exits 0 pull "$registry/sample:latest" --plain-http
}

@test "credentials come from Docker's config.json, in each of its forms" {
    start_secure_registry
    printf '#!/bin/sh\n[ "$* %s" = "get %s" ] && echo %s\n' "\$(cat)" "$registry" \
        "'{\"Username\": \"tester\", \"Secret\": \"open: sesame\"}'" >docker-credential-safe
    chmod +x docker-credential-safe
    while read -r config; do
        echo "$config" >docker/config.json
        PATH=$PWD:$PATH exits 0 fixture push good.tar.zst "$registry/sample" --ca-file ca.pem
    done <<CONFIGS
{"auths": {"$registry": {"auth": "$(basic_secret)"}}}
{"auths": {"https://$registry/v1/": {"username": "tester", "password": "open: sesame"}}}
{"auths": {"$registry": {}}, "credsStore": "safe"}
{"credsStore": "safe"}
{"credHelpers": {"$registry": "safe"}}
CONFIGS
    mv docker .docker
    PATH=$PWD:$PATH DOCKER_CONFIG='' exits 0 pull "$registry/sample" --ca-file ca.pem
}

@test "missing and wrong credentials say what to do, and are never shown" {
    start_secure_registry
    echo "{\"auths\": {\"127.0.0.1\": {\"auth\": \"$(basic_secret)\"}}}" >docker/config.json
    exits 4 fixture push good.tar.zst "$registry/sample" --ca-file ca.pem
    says "authentication required"
    says "docker login"
    sign_in
    FIXTURE_REGISTRY_PASSWORD=barley exits 4 pull "$registry/sample" --ca-file ca.pem -v
    says "refuses the credentials from FIXTURE_REGISTRY_PASSWORD"
    never_says barley
    unset FIXTURE_REGISTRY_{USERNAME,PASSWORD}
    echo '{"auths": {"a": {"password": barley}}}' >docker/config.json
    exits 2 pull "$registry/sample" --ca-file ca.pem
    says "config.json:1"
    never_says barley
}

@test "an unknown authority, or the wrong protocol, names the option that mends it" {
    start_secure_registry
    exits 4 pull "$registry/sample"
    says "--ca-file"
    exits 4 pull "$registry/sample" --plain-http
    says "HTTPS"
    start_registry
    exits 4 pull "$registry/sample"
    says "--plain-http"
    nothing_was_pulled
}

@test "a redirect from HTTPS to HTTP is refused" {
    start_stub store
    start_secure_registry "middleware: {storage: [{name: redirect, options: {baseurl: 'http://$store'}}]}"
    exits 0 fixture push good.tar.zst "$registry/sample" --ca-file ca.pem
    exits 4 pull "$registry/sample" --ca-file ca.pem
    says "which is not HTTPS"
    [[ ! -e store/log ]]
}

@test "pull verifies before the file gets its name" {
    start_registry
    exits 0 fixture push good.tar.zst "$registry/sample" --plain-http
    echo earlier >earlier.tar.zst
    exits 3 fixture pull "$registry/sample" --plain-http --key other.pub -o earlier.tar.zst
    [[ $(<earlier.tar.zst) == earlier ]]
    exits 3 pull "$registry/sample" --plain-http --name another
    exits 4 pull "$registry/sample:absent" --plain-http
    says "there is no absent in sample"
    flip_bit "$(find storage -path "*/$(sha256_of good.tar.zst)/data")" 100
    exits 3 pull "$registry/sample" --plain-http
    says "other bytes"
    nothing_was_pulled
}

@test "push sends nothing but an intact bundle" {
    start_stub stub
    head -c -1 good.tar.zst >bad.tar.zst
    for file in bad.tar.zst ci.key; do
        exits 3 fixture push $file "$stub/sample" --plain-http
    done
    exits 3 fixture push good.tar.zst "$stub/sample" --plain-http --key other.pub
    [[ ! -e stub/log ]]
}

@test "a registry killed during a push gets no tag, and the next push succeeds" {
    pack_large 2000000
    start_registry
    behind_relay up
    exits 4 fixture push good.tar.zst "$relay/sample" --plain-http --retries 1
    says "retry 1 of 1"
    [[ -n $(find storage -path '*/_uploads/*') ]]
    start_registry
    exits 4 pull "$registry/sample" --plain-http
    exits 0 fixture push good.tar.zst "$registry/sample" --plain-http
    exits 0 pull "$registry/sample" --plain-http
    cmp good.tar.zst pulled.tar.zst
}

@test "a registry killed during a pull leaves no file, and the next pull succeeds" {
    pack_large 2000000
    start_registry
    exits 0 fixture push good.tar.zst "$registry/sample" --plain-http
    behind_relay down
    exits 4 pull "$relay/sample" --plain-http --retries 1
    says "retry 1 of 1"
    nothing_was_pulled
    start_registry
    exits 0 pull "$registry/sample" --plain-http
    cmp good.tar.zst pulled.tar.zst
}

@test "push and pull take less memory than the bundle's size, and a full disk leaves nothing" {
    pack_large 30000000
    start_registry
    exits 0 /usr/bin/time -f %M -o push.kb fixture push good.tar.zst "$registry/sample" --plain-http
    exits 0 /usr/bin/time -f %M -o pull.kb \
        fixture pull "$registry/sample" --plain-http --key ci.pub -o pulled.tar.zst
    cmp good.tar.zst pulled.tar.zst
    (($(<push.kb) < 50000 && $(<pull.kb) < 50000))
    exits 4 on_small_disk 1m fixture pull "$registry/sample" --plain-http --key ci.pub -o small/file
    says "No space left"
    [[ ! -s small.list ]]
}

@test "skopeo reads what we push, and we read its copy" {
    start_secure_registry
    sign_in
    mkdir certificates
    cp ca.pem certificates/ca.crt
    access=(certificates 'tester:open: sesame')
    exits 0 fixture push good.tar.zst "$registry/sample:v1" --ca-file ca.pem
    digest=${output#*@sha256:}
    skopeo inspect --raw --cert-dir "${access[0]}" --creds "${access[1]}" \
        "docker://$registry/sample:v1" >manifest.json
    [[ $(sha256_of manifest.json) == "$digest" ]]
    skopeo copy --src-cert-dir "${access[0]}" --src-creds "${access[1]}" \
        "docker://$registry/sample:v1" oci:layout:v1
    cmp good.tar.zst "layout/blobs/sha256/$(sha256_of good.tar.zst)"
    skopeo copy --dest-cert-dir "${access[0]}" --dest-creds "${access[1]}" \
        oci:layout:v1 "docker://$registry/mirror:v1"
    exits 0 pull "$registry/mirror@sha256:$digest" --ca-file ca.pem
}

@test "oras pulls what we push, and we pull what it pushes" {
    command -v oras || skip "oras is not installed"
    start_registry
    exits 0 fixture push good.tar.zst "$registry/ours:v1" --plain-http
    oras pull --plain-http "$registry/ours:v1" -o fetched
    cmp good.tar.zst fetched/sample.tar.zst
    oras push --plain-http "$registry/theirs:v1" good.tar.zst
    exits 0 pull "$registry/theirs:v1" --plain-http
    cmp good.tar.zst pulled.tar.zst
    oras push --plain-http "$registry/theirs:two" good.tar.zst ci.pub
    exits 3 pull "$registry/theirs:two" --plain-http
    says "it has 2 layers"
}

@test "no other command loads libcurl" {
    LD_DEBUG=libs exits 0 fixture verify good.tar.zst --key ci.pub --device none
    says libcrypto
    never_says libcurl
}

@test "the example workflow passes actionlint" {
    command -v actionlint || skip "actionlint is not installed"
    actionlint "$REPO/ci/github-workflow.yml"
}

@test "the example workflow uses only options that its commands have" {
    joined=$(sed -z 's/\n *--/ --/g' "$REPO/ci/github-workflow.yml")
    checked=0
    while read -r _ command words; do
        exits 0 fixture "$command" --help
        for word in $words; do
            [[ $word != --* ]] || { says "$word" && checked=$((checked + 1)); }
        done
    done < <(grep -v '^ *#' <<<"$joined" | grep -o 'fixture [a-z]* .*')
    ((checked > 10))
}
