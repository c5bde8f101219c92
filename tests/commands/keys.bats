#!/usr/bin/env bats
# keygen, and the keys that pack, sign and verify take.

load common
load bundle

setup_file() {
    pack_sample
    openssl genpkey -algorithm ed25519 -aes256 -pass pass:sesame -out sample/locked.key
    openssl pkey -in sample/locked.key -passin pass:sesame -pubout -out sample/locked.pub
}

setup() {
    enter_sample
    unset CI FIXTURE_PASSPHRASE
}

pack_with() {
    fixture pack project/bundle.yaml --key "$1" -o new.tar.zst "${@:2}"
}

verify_with() {
    fixture verify "${2:-new.tar.zst}" --key "$1" --device none
}

# at_terminal KEYS: packs with the encrypted key in a terminal, and types once it is asked.
at_terminal() {
    { await grep -qs Passphrase screen && printf '%b' "$1" && await grep -qs '^Script done' screen; } |
        env --default-signal=INT SHELL=/bin/sh script -efc \
            'exec fixture pack project/bundle.yaml --key locked.key -o new.tar.zst' screen
}

@test "keygen writes a pair that openssl reads, with a secret that only its owner can" {
    umask 0
    exits 0 fixture keygen keys/new
    [[ $(stat -c %a keys/new.key keys/new.pub | xargs) == "600 644" ]]
    [[ $(head -1 keys/new.key) == "-----BEGIN PRIVATE KEY-----" ]]
    openssl pkey -in keys/new.key -pubout | cmp - keys/new.pub
    openssl pkey -in keys/new.key -text -noout | grep -q ED25519
}

@test "a key's fingerprint is the one that ssh-keygen gives" {
    exits 0 fixture keygen new --json
    blob=$({
        printf '\0\0\0\x0bssh-ed25519\0\0\0\x20'
        openssl pkey -pubin -in new.pub -outform DER | tail -c 32
    } | base64 -w0)
    holds ".key.fingerprint == \"$(ssh-keygen -lf - <<<"ssh-ed25519 $blob" | cut -d' ' -f2)\""
}

@test "keygen never overwrites either half, nor writes through a link" {
    before=$(cat ci.key ci.pub)
    for name in ci ci.key; do
        exits 2 fixture keygen $name
        says "never overwritten"
    done
    [[ $(cat ci.key ci.pub) == "$before" ]]
    ln -s elsewhere half.pub
    exits 2 fixture keygen half
    [[ ! -e half.key && ! -e elsewhere ]]
    nothing_is_left
}

@test "a bundle is never written over a key" {
    exits 2 fixture pack project/bundle.yaml --key ci.key -o other.key
    says "never overwritten"
    exits 2 fixture sign good.tar.zst --key ci.pub --with ci.key -o ci.pub
    cmp other.key "$BATS_FILE_TMPDIR/sample/other.key"
}

@test "keys from openssl genpkey work, as PEM, with -text and as DER" {
    for form in "-outform PEM" -text "-outform DER"; do
        # shellcheck disable=SC2086 # one or two words
        openssl genpkey -algorithm ed25519 $form -out theirs.key
        openssl pkey -in theirs.key -pubout -out theirs.pub
        exits 0 pack_with theirs.key
        exits 0 verify_with theirs.pub
    done
}

@test "keys that were saved with CRLF or a byte-order mark work" {
    for half in key pub; do
        { printf '\xef\xbb\xbf' && sed 's/$/\r/' ci.$half; } >saved.$half
    done
    exits 0 pack_with saved.key
    cmp new.tar.zst good.tar.zst
    exits 0 verify_with saved.pub
}

@test "a key may come through a shell's pipe, and a named pipe is not waited for" {
    exits 0 pack_with <(cat ci.key)
    cmp new.tar.zst good.tar.zst
    exits 0 verify_with /dev/stdin <(cat new.tar.zst) < <(cat ci.pub)
    mkfifo idle
    exits 2 pack_with idle
    says "not a regular file"
}

@test "a key file that is empty or in UTF-16 gets a message that says so" {
    : >empty.pub
    iconv -t UTF-16 ci.pub >wide.pub
    for fault in 'empty.pub is empty' 'wide.pub was saved as UTF-16'; do
        exits 2 verify_with "${fault%% *}" good.tar.zst
        says "$fault"
    done
}

@test "a file or a variable may hold several public keys, however they were put together" {
    cat other.pub ci.pub >plain
    cat ci.pub other.pub ci.pub >repeated
    { echo '# retired in May' && cat other.pub && printf '\n# current\n' && cat ci.pub; } >noted
    for key in other ci; do printf '\xef\xbb\xbf' && sed 's/$/\r/' $key.pub; done >windows
    printf %s "$(<other.pub)" "$(<ci.pub)" >joined
    for keys in plain repeated noted windows joined env:KEYS; do
        KEYS=$(<plain) exits 0 fixture verify good.tar.zst --key $keys --device none --json
        holds '.bundle.signers | length == 1'
    done
    fixture sign good.tar.zst --key plain --with other.key
    exits 0 fixture verify good.tar.zst --key plain --device none --json
    holds '.bundle.signers | length == 2'
}

@test "among several keys, one that is commented out is not trusted, and a faulty one is named" {
    for lines in 1 '1,$'; do
        { cat other.pub && sed "${lines}s/^/# /" ci.pub; } >keys
        exits 3 verify_with keys good.tar.zst
    done
    { cat ci.pub && sed '2s/^..../!/' other.pub; } >keys
    exits 2 verify_with keys good.tar.zst
    says 'key 2 of keys is not a readable'
    cat ci.pub other.key >keys
    exits 2 verify_with keys good.tar.zst
    says 'key 2 of keys is a private key'
}

@test "keygen works on a file system without hard links" {
    exits 0 strace -o /dev/null -e 'inject=?link,linkat:error=EPERM' fixture keygen new
    openssl pkey -in new.key -pubout | cmp - new.pub
    [[ $(stat -c %a new.key) == 600 ]]
    nothing_is_left
}

@test "env:NAME takes either half from a variable" {
    SECRET=$(<ci.key) exits 0 pack_with env:SECRET
    cmp new.tar.zst good.tar.zst
    PUBLIC=$(<ci.pub) exits 0 verify_with env:PUBLIC
    exits 2 pack_with env:ABSENT
    says "ABSENT is not set"
    SECRET='' exits 2 pack_with env:SECRET
    says "SECRET is empty"
}

@test "no message quotes a secret" {
    body=$(sed -n 2p ci.key)
    SECRET=$(tr '\n' ' ' <ci.key) exits 2 pack_with env:SECRET
    says "line breaks"
    never_says "$body"
    exits 2 fixture pack project/bundle.yaml --key="$(<ci.key)" -o new.tar.zst
    says "env:NAME"
    never_says "$body"
}

@test "a key of another type gets a message that says so" {
    for type in RSA ED448 X25519; do
        openssl genpkey -quiet -algorithm $type -out theirs.key
        openssl pkey -in theirs.key -pubout -out theirs.pub
        exits 2 pack_with theirs.key
        says "of type $type"
        exits 2 verify_with theirs.pub good.tar.zst
        says "of type $type"
    done
    ssh-keygen -q -t ed25519 -N '' -f ssh
    exits 2 pack_with ssh
    says "an OpenSSH key"
    exits 2 verify_with ssh.pub good.tar.zst
    says "an OpenSSH key"
    exits 2 pack_with project/bundle.yaml
    says "not an Ed25519 key"
}

@test "the wrong half of a pair gets a message that says so" {
    exits 2 pack_with ci.pub
    says "ci.pub is a public key"
    for key in ci.key locked.key; do
        exits 2 verify_with $key good.tar.zst
        says "$key is a private key"
    done
}

@test "an encrypted key takes its passphrase from the environment" {
    FIXTURE_PASSPHRASE=sesame exits 0 pack_with locked.key
    exits 0 verify_with locked.pub
    FIXTURE_PASSPHRASE=barley exits 2 pack_with locked.key
    says "passphrase for locked.key is wrong"
}

@test "an encrypted key never waits where nobody can type" {
    mkfifo idle
    exits 2 pack_with locked.key <>idle
    says "FIXTURE_PASSPHRASE"
    CI=true exits 2 script -qec 'fixture pack project/bundle.yaml --key locked.key -o new.tar.zst' \
        screen <>idle
    says "FIXTURE_PASSPHRASE"
}

@test "at a terminal the passphrase is asked for, and not shown" {
    exits 0 at_terminal 'sesame\n'
    never_says sesame
    exits 0 verify_with locked.pub
}

@test "Ctrl-C ends the question for a passphrase" {
    exits 130 at_terminal 'ses\003'
    [[ ! -e new.tar.zst ]]
}

@test "a manifest cannot get the signing key into a build or a bundle" {
    rm project/data/kept.txt
    ln ci.key project/data/kept.txt
    rm -r project/out
    exits 2 pack_with ci.key
    says "ci.key is the signing key"
    [[ ! -e project/out ]]

    sed -i 's|source: data/kept.txt|source: {env: SECRET, path: ci.key}|' project/bundle.yaml
    SECRET=. exits 2 pack_with ci.key --allow-env SECRET
    says "ci.key is the signing key"
    SECRET=$(<ci.key) exits 4 pack_with env:SECRET --allow-env SECRET
    says "SECRET"
    never_says "PRIVATE KEY"
}

# memory_of PID: the heap and the stack, where the environment is too.
memory_of() {
    local range
    grep -E '\[(heap|stack)\]' "/proc/$1/maps" | while read -r range _; do
        dd if="/proc/$1/mem" iflag=skip_bytes,count_bytes bs=64k status=none \
            skip=$((16#${range%-*})) count=$((16#${range#*-} - 16#${range%-*}))
    done
}

@test "once a key is loaded, its text and its passphrase are gone from memory" {
    mkfifo feed
    for key in ci locked; do
        SECRET=$(<$key.key) FIXTURE_PASSPHRASE=sesame WITNESS=unwiped \
            fixture sign - --key ci.pub --with env:SECRET -o new.tar.zst <feed 3>&- &
        exec 7>feed
        # More than a pipe holds, so this returns only once the bundle is being read.
        head -c 100000 /dev/zero >&7
        memory_of $! >memory || :
        exec 7>&-
        wait $! || (($? == 3))
        [[ -s memory ]] || skip "this system does not let us read a child's memory"
        grep -qa unwiped memory
        run ! grep -qaF -e sesame -e "$(sed -n 2p $key.key | cut -c25-)" memory
    done
}
