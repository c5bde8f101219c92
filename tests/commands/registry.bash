# Servers on loopback, started and stopped by the tests. It follows `load bundle`.

export no_proxy='*' NO_PROXY='*'
unset FIXTURE_REGISTRY_{USERNAME,PASSWORD,TOKEN} SSL_CERT_FILE REGISTRY_AUTH_FILE

# For setup_file: a certificate for 127.0.0.1 from a private authority, and one user.
make_registry_secrets() {
    local curve=(-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2)
    openssl req -x509 "${curve[@]}" -subj /CN=authority -keyout sample/ca.key -out sample/ca.pem
    openssl req -x509 "${curve[@]}" -subj /CN=registry -keyout sample/tls.key -out sample/tls.pem \
        -CA sample/ca.pem -CAkey sample/ca.key -addext subjectAltName=IP:127.0.0.1 \
        -addext basicConstraints=CA:FALSE
    htpasswd -Bbc -C 4 sample/users tester 'open: sesame'
}

# For setup: no configuration of the user's reaches a test.
enter_registry_sample() {
    enter_sample
    export HOME=$PWD DOCKER_CONFIG=$PWD/docker XDG_RUNTIME_DIR=$PWD/run XDG_CONFIG_HOME=$PWD/config
    mkdir docker
    servers=()
}

# For teardown. Only a job of this shell that still runs is ended.
stop_servers() {
    local server
    for server in $(jobs -pr); do
        [[ " ${servers[*]} " != *" $server "* ]] || { kill -KILL "$server" && wait "$server"; } || :
    done 2>/dev/null
}

# start_registry [YAML]: Debian's docker-registry over ./storage, as $registry and $registry_pid.
start_registry() {
    cat >registry.yml <<YAML
version: 0.1
storage: {filesystem: {rootdirectory: $PWD/storage}}
http:
  addr: 127.0.0.1:0
${1-}
YAML
    : >registry.log
    docker-registry serve registry.yml >>registry.log 2>&1 3>&- &
    registry_pid=$!
    servers+=("$registry_pid")
    await grep -q 'listening on' registry.log
    # shellcheck disable=SC2034 # for the tests
    registry=$(grep -om1 'listening on [0-9.:]*' registry.log | cut -d' ' -f3)
}

start_secure_registry() {
    start_registry "  tls: {certificate: $PWD/tls.pem, key: $PWD/tls.key}
${1-auth: {htpasswd: {realm: tests, path: $PWD/users\}\}}"
}

# serve NAME PROGRAM...: a server whose address goes in the variable NAME.
serve() {
    serve_loopback "$1.port" "${@:2}" 3>&- &
    servers+=($!)
    await test -s "$1.port"
    printf -v "$1" '127.0.0.1:%d' "$(<"$1.port")"
}

# start_stub NAME: a registry of our own over the folder NAME.
start_stub() {
    mkdir "$1"
    serve "$1" "$REPO/tests/data/registry/stub" "$PWD/$1"
}

sign_in() {
    export FIXTURE_REGISTRY_USERNAME=tester FIXTURE_REGISTRY_PASSWORD='open: sesame'
}

basic_secret() {
    printf 'tester:open: sesame' | base64
}

# pull REF [OPTION...]
pull() {
    fixture pull "$@" --key ci.pub -o pulled.tar.zst
}

nothing_was_pulled() {
    [[ ! -e pulled.tar.zst ]]
    nothing_is_left
}
