#!/usr/bin/env bats
# No output costs a file that cannot be built again, and none shows what should stay secret.

load common
load bundle

M=project/bundle.yaml

# spares FILE COMMAND...: the command is refused, and the file stays as it was.
spares() {
    cp "$1" before
    exits 2 "${@:2}"
    cmp before "$1"
    nothing_is_left
}

# add_fixture PATH SOURCE
add_fixture() {
    sed -i "/^fixtures:/a\\  added: {path: $1, file: {source: $2}}" $M
}

# leaks [KEY]: a bundle with project/data/kept.txt in it is refused.
leaks() {
    exits 2 fixture pack $M --key "${1:-ci.key}" -o new.tar.zst
    says 'data/kept.txt holds the signing key'
    [[ ! -e new.tar.zst ]]
}

@test "no named output replaces a key, a source, a fixture, the manifest or a lock, by any name" {
    fixture lock $M
    cp project/bundle.lock saved-lock
    openssl pkey -in other.key -outform DER -out der
    openssl pkcs8 -topk8 -in other.key -outform DER -passout pass:word -out sealed
    ln -s project/data/kept.txt soft
    ln project/data/tool.sh hard
    for file in other.key other.pub der sealed $M project/bundle.lock saved-lock soft hard \
        project/data/withheld.txt project/out/../data/kept.txt project/out/tool.sh; do
        spares "$file" fixture test $M --junit "$file"
        spares "$file" fixture test $M --summary "$file"
        spares "$file" fixture pack $M --key ci.key -o "$file"
    done
}

@test "a command with no manifest, or a broken one, spares sources, keys and locks too" {
    fixture lock $M
    echo 'int main() {}' >main.hip
    echo 'schema: [' >broken.yaml
    for file in main.hip $M project/bundle.lock other.key; do
        spares "$file" fixture test broken.yaml --junit "$file"
        spares "$file" fixture verify good.tar.zst --key ci.pub --summary "$file"
        spares "$file" fixture sign good.tar.zst --key ci.pub --with ci.key -o "$file"
    done
    exits 2 fixture verify good.tar.zst --key ci.pub --into tree --junit tree/data/kept.txt
    cmp tree/data/kept.txt project/data/kept.txt
}

@test "an output takes no name that a fixture, the lock or another output is yet to get" {
    rm -r project/out
    exits 2 fixture test $M --junit project/out/kept.txt
    exits 2 fixture pack $M --key ci.key -o project/bundle.lock
    exits 2 fixture test $M --junit new/report --summary new/../new/report
    [[ ! -e project/out && ! -e project/bundle.lock && ! -e new ]]
}

@test "a fixture replaces no key and no lock, and no source that it reaches through a variable" {
    fixture lock $M --target gfx942
    cp other.* project
    cp $M original
    for file in other.key other.pub bundle.gfx942.lock; do
        cp original $M
        add_fixture $file data/kept.txt
        spares project/$file fixture build $M
        says 'never overwritten'
    done
    cp original $M
    echo mine >project/notes
    add_fixture notes data/kept.txt
    add_fixture out/notes '{env: SHELF, path: notes}'
    sed -i '0,/added:/s//first:/' $M
    SHELF=project spares project/notes fixture build $M --allow-env SHELF
}

@test "a fixture that is a public key follows its source" {
    add_fixture out/trusted.pub trusted.pub
    for key in ci.pub other.pub; do
        cp $key project/trusted.pub
        exits 0 fixture build $M
        cmp $key project/out/trusted.pub
    done
}

@test "an output that is a link is written through it" {
    mkdir store
    mv good.tar.zst store
    for name in good.tar.zst new.tar.zst junit.xml; do ln -s store/$name $name; done
    exits 0 fixture sign good.tar.zst --key ci.pub --with other.key
    exits 0 fixture pack $M --key other.key -o new.tar.zst
    exits 0 fixture verify store/good.tar.zst --key other.pub --junit junit.xml
    exits 0 fixture verify store/new.tar.zst --key other.pub --device none
    [[ -L good.tar.zst && -L new.tar.zst && -L junit.xml && -s store/junit.xml ]]
}

@test "a lock is written through a link to a lock, and through none to another file" {
    fixture lock $M
    mv project/bundle.lock shared
    ln -s ../shared project/bundle.lock
    echo changed >project/data/kept.txt
    exits 0 fixture lock $M
    grep -q "$(sha256_of project/data/kept.txt)" shared
    echo mine >shared
    spares shared fixture lock $M
    rm shared
    exits 2 fixture lock $M
    [[ ! -e shared ]]
}

@test "all but fixtures honour the umask" {
    umask 027
    fixture init made
    fixture keygen made/key
    fixture lock $M
    fixture pack $M --key ci.key -o made/bundle
    fixture sign made/bundle --key ci.pub --with other.key -o made/signed
    fixture verify made/bundle --key ci.pub --into tree --junit made/junit --summary made/summary
    fixture report made/bundle --key ci.pub -o made/site
    [[ -z $(find made project/bundle.lock tree -path 'tree/out/*' -o -perm /027 -print) ]]
    [[ $(stat -c %a made/bundle tree/data/tool.sh tree/out/tool.sh | xargs) == '640 750 755' ]]
    umask 002
    fixture pack $M --key ci.key -o made/bundle
    [[ $(stat -c %a made/bundle) == 664 ]]
}

@test "signing in place opens a bundle to nobody new" {
    chmod 600 good.tar.zst
    exits 0 fixture sign good.tar.zst --key ci.pub --with other.key
    [[ $(stat -c %a good.tar.zst) == 600 ]]
}

@test "the signing key is not taken from the ROCm install" {
    mkdir -p rocm/lib/rocblas/library
    mv ci.key rocm/lib
    add_fixture out/added '{rocm: lib/ci.key}'
    exits 2 fixture pack $M --rocm rocm --key rocm/lib/ci.key -o new.tar.zst
    says 'is the signing key'
    [[ ! -e new.tar.zst && ! -e project/out/added ]]
}

@test "no member holds the signing key, in any spelling or at any offset" {
    openssl pkey -in ci.key -outform DER -out der
    tail -c 32 der >raw
    for spell in 'cat ci.key' 'cat der' 'cat raw' 'base64 raw' 'base64 ci.key' 'basenc --base16 der'; do
        # The second lies across two pieces of the stream.
        for offset in 0 $((256 * 1024 - 13)); do
            { head -c $offset /dev/zero && $spell; } >project/data/kept.txt
            rm -rf project/out
            leaks
        done
    done
    KEY=$(<ci.key) leaks env:KEY
    cp other.key project/data/kept.txt
    exits 0 fixture pack $M --key ci.key -o holder.tar.zst
    exits 2 fixture sign holder.tar.zst --key ci.pub --with other.key -o new.tar.zst
    says 'holds the signing key'
}

@test "no member holds an encrypted signing key, locked or unlocked" {
    export FIXTURE_PASSPHRASE=word
    openssl pkey -in ci.key -aes256 -passout pass:word -out locked.key
    for copy in locked.key ci.key; do
        rm -rf project/out
        cp $copy project/data/kept.txt
        leaks locked.key
    done
}
