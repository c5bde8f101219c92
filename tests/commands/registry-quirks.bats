#!/usr/bin/env bats
# push and pull against servers of our own: Bearer tokens, redirects, busy and lying registries.
# shellcheck disable=SC2154 # start_stub sets the addresses

load common
load bundle
load registry

setup() {
    enter_registry_sample
    start_stub stub
    layer=sha256:$(sha256_of good.tar.zst)
}

teardown() {
    stop_servers
}

push() {
    fixture push good.tar.zst "$stub/team/sample" --plain-http "$@"
}

pull_back() {
    pull "$stub/team/sample" --plain-http "$@"
}

# Starts a token service as $issuer, and has the registry take only its token.
require_token() {
    start_stub issuer
    echo "answer 200 '{\"token\": \"granted\"}'" >issuer/quirks
    cat >stub/quirks <<QUIRKS
[[ \${header[authorization]} == "Bearer granted" ]] ||
    answer 401 "" 'WWW-Authenticate: Bearer realm="http://$issuer/token",service="the stub"'
QUIRKS
}

@test "a password buys a Bearer token with the right scope, and the registry sees only the token" {
    require_token
    sign_in
    exits 0 push
    exits 0 pull_back
    diff - issuer/log <<LOG
GET /token?service=the%20stub&scope=repository%3Ateam%2Fsample%3Apull%2Cpush Basic $(basic_secret)
GET /token?service=the%20stub&scope=repository%3Ateam%2Fsample%3Apull Basic $(basic_secret)
LOG
    run ! grep Basic stub/log
}

@test "a public repository gives a token to anyone" {
    exits 0 push
    require_token
    echo "answer 200 '{\"access_token\": \"granted\"}'" >issuer/quirks
    exits 0 pull_back
    grep -q anonymous issuer/log
}

@test "a token from the environment is sent as it is" {
    require_token
    FIXTURE_REGISTRY_TOKEN=granted exits 0 push
    FIXTURE_REGISTRY_TOKEN=stale exits 4 pull_back
    says "refuses the credentials from FIXTURE_REGISTRY_TOKEN"
    [[ ! -e issuer/log ]]
}

@test "an identity token is exchanged, and follows no redirect" {
    require_token
    echo "{\"auths\": {\"$stub\": {\"identitytoken\": \"a+b\"}}}" >docker/config.json
    exits 0 push
    grep -q 'grant_type=refresh_token.*refresh_token=a%2Bb' issuer/body
    start_stub other
    echo "answer 307 '' 'Location: http://$other/token'" >issuer/quirks
    exits 4 push
    [[ ! -e other/log ]]
}

@test "a token that expires midway is renewed" {
    require_token
    echo "answer 200 \"{\\\"token\\\": \\\"granted-\$(seen)\\\"}\"" >issuer/quirks
    sed -i "s/\"Bearer granted\"/\"Bearer granted-\$((\$(wc -l <log) > 3 ? 2 : 1))\"/" stub/quirks
    exits 0 push
    [[ $(wc -l <issuer/log) == 2 ]]
    cmp good.tar.zst "stub/$layer"
}

@test "a token service that refuses, or smuggles a header, is an error" {
    require_token
    sign_in
    echo "answer 401" >issuer/quirks
    exits 4 push
    says "cannot get a token"
    printf '%s\n' "answer 200 '{\"token\": \"granted\\r\\nX-Smuggled: 1\"}'" >issuer/quirks
    exits 2 push
    says "line break"
}

@test "credentials follow a redirect within the registry, and never one to another host" {
    require_token
    start_stub store
    cat >>stub/quirks <<QUIRKS
[[ \$path != */manifests/latest ]] || answer 308 "" "Location: moved"
[[ \$method != POST ]] || answer 202 "" "Location: http://$store/upload?signature=private"
[[ \$method != GET || \$path != */blobs/* ]] || answer 307 "" "Location: http://$store/\${path##*/}"
QUIRKS
    sign_in
    exits 0 push -v
    never_says private
    exits 0 pull_back
    cmp good.tar.zst pulled.tar.zst
    grep -q '^PUT /v2/team/sample/manifests/moved Bearer granted' stub/log
    [[ $(cut -d' ' -f1,3 store/log | xargs) == "PUT anonymous PUT anonymous GET anonymous" ]]

    # Nor may that host ask for them.
    echo "answer 401 '' 'WWW-Authenticate: Bearer realm=\"http://$store/token\"'" >store/quirks
    exits 4 pull_back
    run ! grep -v anonymous store/log
    run ! grep token store/log
}

@test "endless redirects, and one to a local file, are refused" {
    echo "answer 302 '' 'Location: again'" >stub/quirks
    exits 4 pull_back
    says "more than 10 times"
    echo "answer 302 '' 'Location: file://$PWD/good.tar.zst'" >stub/quirks
    exits 4 pull_back
    says "not HTTPS"
    nothing_was_pulled
}

@test "429 and 5xx are retried, after the wait that the registry asks for" {
    cat >stub/quirks <<'QUIRKS'
case $method-$(seen) in
HEAD-1) answer 429 "" "Retry-After: 1" ;;
PUT-1) answer 502 ;;
GET-1) answer 503 ;;
esac
QUIRKS
    exits 0 push
    says "answers 429; retry 1 of 4 in 1.0 s"
    says "answers 502; retry 1 of 4 in 0.5 s"
    [[ $(cut -d' ' -f1 stub/log | head -6 | xargs) == "HEAD HEAD POST PUT POST PUT" ]]
    exits 0 pull_back
    cmp good.tar.zst pulled.tar.zst
}

@test "retries are bounded, and a refusal is not retried" {
    echo "answer 500" >stub/quirks
    exits 4 pull_back --retries 2
    says "retry 2 of 2 in 1.0 s"
    [[ $(wc -l <stub/log) == 3 ]]
    printf '%s\n' "answer 403 '{\"errors\": [{\"message\": \"over \\u001b[2Jquota\"}]}'" >stub/quirks
    exits 4 pull_back
    says quota
    never_says $'\e'
    [[ $(wc -l <stub/log) == 4 ]]
}

@test "a long Retry-After is capped, and an interruption ends the wait" {
    echo "answer 429 '' 'Retry-After: 86400'" >stub/quirks
    fixture pull "$stub/sample" --plain-http --key ci.pub -o pulled.tar.zst 2>errors 3>&- &
    await grep -q 'in 30.0 s' errors
    kill -TERM $!
    wait $! || (($? == 143))
    [[ $(wc -l <stub/log) == 1 ]]
}

@test "an interruption ends a download that has stalled, and leaves no file" {
    exits 0 push
    echo "[[ \$path != */blobs/* ]] || { start 200 100000 && touch stalled && read -r _; }" >stub/quirks
    fixture pull "$stub/sample" --plain-http --key ci.pub -o pulled.tar.zst 3>&- &
    await test -e stub/stalled
    kill -TERM $!
    wait $! || (($? == 143))
    nothing_was_pulled
}

@test "a broken download resumes, or starts again where the registry ignores Range" {
    exits 0 push
    cat >stub/quirks <<'QUIRKS'
if [[ $path == */blobs/* && -z ${header[range]} ]]; then
    start 200 "$(wc -c <"${path##*/}")"
    exec head -c 500 "${path##*/}"
fi
QUIRKS
    exits 0 pull_back
    cmp good.tar.zst pulled.tar.zst
    rm pulled.tar.zst
    tail -c +501 good.tar.zst >stub/rest
    echo "[[ \${header[range]} != bytes=500- ]] || { touch resumed && send 206 rest; }" >>stub/quirks
    exits 0 pull_back
    cmp good.tar.zst pulled.tar.zst
    [[ -e stub/resumed ]]
}

@test "a registry that sends another manifest, more bytes or no bundle is exit 3" {
    exits 0 push
    exits 3 pull "$stub/sample@$layer" --plain-http
    says "sent a manifest with the digest"
    echo more >>"stub/$layer"
    exits 3 pull_back
    says "more than the"
    echo '{"manifests": []}' >stub/manifest
    exits 3 pull_back
    says "an index of images"
    echo '{"layers": [{"digest": "sha256:../../x", "size": 1}]}' >stub/manifest
    exits 3 pull_back
    says "no SHA-256 digest"
    nothing_was_pulled
}
