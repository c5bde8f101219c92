#include "base/text.h"
#include "bundle/key.h"
#include "cli/commands.h"

#include <string.h>

static bool run(Invocation *invocation, Error *error)
{
    Arena *const arena = invocation->arena;
    const char *name = invocation->operands.items[0];
    if (string_ends_with(name, ".key") || string_ends_with(name, ".pub"))
        name = arena_copy(arena, name, strlen(name) - strlen(".key"));
    if (!*name || string_ends_with(name, "/"))
        return FAIL(error, STATUS_INVALID, "a key needs a name, such as %sci", name);

    const char *const private_path = arena_printf(arena, "%s.key", name);
    const char *const public_path = arena_printf(arena, "%s.pub", name);
    AUTO(SigningKey) key = {0};
    signing_key_generate(&key);
    if (!signing_key_save(&key, private_path, public_path, error))
        return false;

    const char *const fingerprint = public_key_fingerprint(arena, &key.public_key);
    json_object_set_new(invocation->result.details, "key",
                        json_pack("{so so ss}", "private", json_text(private_path), "public",
                                  json_text(public_path), "fingerprint", fingerprint));
    say(invocation, "%s  signs bundles; keep it secret\n%s  verifies them; hand it out\n%s\n",
        private_path, public_path, fingerprint);
    return true;
}

const Command command_keygen = {
    .name = "keygen",
    .operands = "NAME",
    .summary = "make a key pair for signing bundles",
    .description =
        "Writes NAME.key, an Ed25519 private key in PKCS#8 PEM that only you can read, and "
        "NAME.pub, its public key. It never overwrites a file.\n\n"
        "Keys from `openssl genpkey -algorithm ed25519` work as well, encrypted ones too.",
    .example = "fixture keygen ci",
    .shows_own_result = true,
    .run = run,
};
