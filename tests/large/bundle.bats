#!/usr/bin/env bats

load ../commands/common

# 8 GiB is also where a size no longer fits the octal field of a tar header.
@test "a member of over 8 GiB packs and verifies in flat memory, and stock tar reads it" {
    truncate -s 8G huge.bin
    echo "the end" >>huge.bin
    cat >huge.yaml <<'YAML'
schema: 1
name: huge
target: gfx90a
fixtures:
  huge: {path: out/huge.bin, file: {source: {env: SHELF, path: huge.bin}}}
YAML
    digest=$(sha256_of huge.bin)
    fixture keygen ci
    SHELF=$PWD exits 0 /usr/bin/time -f %M -o pack.kb \
        fixture pack huge.yaml --allow-env SHELF --key ci.key -o huge.tar.zst
    rm -r out "$FIXTURE_CACHE"

    exits 0 /usr/bin/time -f %M -o verify.kb \
        fixture verify huge.tar.zst --key ci.pub --into tree --json
    holds ".fixtures[0] | .size == 8589934600 and .sha256 == \"$digest\""
    cmp huge.bin tree/out/huge.bin
    tar -xOf huge.tar.zst out/huge.bin | cmp - huge.bin
    echo "# peak kB: pack $(<pack.kb), verify $(<verify.kb)" >&3
    (($(<pack.kb) < 128000 && $(<verify.kb) < 64000))
}
