#include "cli/trust.h"

#include "base/text.h"
#include "bundle/contents.h"
#include "cli/build_options.h"
#include "cli/outputs.h"

#include <string.h>
#include <strings.h>

const Option option_public_key = {
    .name = "key",
    .value = "PUB",
    .help = "trust the public keys in this file or env:NAME; of several, one suffices",
    .required = true,
    .repeats = true,
};
const Option option_public_key_if_any = {
    .name = "key",
    .value = "PUB",
    .help =
        "for a bundle, trust the public keys in this file or env:NAME; of several, one suffices",
    .repeats = true,
};
const Option option_name = {
    .name = "name",
    .value = "NAME",
    .help = "refuse a bundle that has another name",
};
const Option option_id = {
    .name = "id",
    .value = "DIGEST",
    .help = "refuse a bundle that has another id",
};
const Option option_into = {
    .name = "into",
    .value = "DIR",
    .help = "keep the bundle's files in this folder, which may hold no others",
};
const Option option_bundle_output = {
    .name = "output",
    .letter = 'o',
    .value = "FILE",
    .help = "write the bundle here",
    .writes = true,
    .required = true,
};

static Strings key_sources(const Invocation *invocation)
{
    Strings sources = option_values(invocation, &option_public_key);
    strings_add_all(invocation->arena, &sources,
                    option_values(invocation, &option_public_key_if_any));
    return sources;
}

static bool read_id(const Invocation *invocation, Trust *trust, Error *error)
{
    static const char prefix[] = "sha256:";
    const char *const text = option_value(invocation, &option_id);
    if (!text)
        return true;
    Digest *const id = ARENA_NEW(invocation->arena, Digest, 1);
    const bool prefixed = strncasecmp(text, prefix, strlen(prefix)) == 0;
    trust->id = id;
    return digest_parse(prefixed ? text + strlen(prefix) : text, id) ||
           FAIL(error, STATUS_INVALID,
                "--id takes \"sha256:\" and 64 hexadecimal digits, as pack prints them, not \"%s\"",
                text);
}

bool trust_from_options(const Invocation *invocation, unsigned how, Trust *trust, Error *error)
{
    const Strings sources = key_sources(invocation);
    *trust =
        (Trust){.unverified = sources.count == 0, .name = option_value(invocation, &option_name)};
    if (trust->unverified && !(how & OPEN_UNVERIFIED))
        return FAIL(error, STATUS_INVALID, "a bundle needs --key PUB: its signer's public key");
    for (size_t i = 0; i < sources.count; i++)
        if (!public_keys_load(invocation->arena, sources.items[i], &trust->keys, error))
            return false;
    return read_id(invocation, trust, error);
}

bool trust_read(const Invocation *invocation, const char *path, unsigned how, Bundle *bundle,
                Error *error)
{
    BundleOptions options = {
        .unpack = how & OPEN_UNPACKED,
        .into = option_value(invocation, &option_into),
        .logger = invocation->logger,
    };
    return trust_from_options(invocation, how, &options.trust, error) &&
           bundle_read(path, &options, bundle, error);
}

bool trust_open(Invocation *invocation, const char *path, unsigned how, Bundle *bundle,
                Error *error)
{
    if (!trust_read(invocation, path, how, bundle, error))
        return false;
    if (!option_given(invocation, &option_into)) {
        result_set_bundle(&invocation->result, bundle);
        return true;
    }
    result_set_unpacked_bundle(&invocation->result, bundle);
    return outputs_spare_bundle(invocation, bundle, error);
}

bool trust_load_manifest(const Invocation *invocation, const Bundle *bundle,
                         const Manifest **manifest, Error *error)
{
    const ManifestOptions options = {
        .only_target = option_value(invocation, &option_target),
        .allowed_env = option_values(invocation, &option_allow_env),
    };
    return bundle_load_manifest(invocation->arena, bundle, options, manifest, error);
}

void arguments_add_given(const Invocation *invocation, const Option *const *options, Strings *words)
{
    Arena *const arena = invocation->arena;
    for (; *options; options++) {
        const Strings values = option_values(invocation, *options);
        for (size_t i = 0; i < values.count; i++) {
            LIST_ADD(arena, words, arena_printf(arena, "--%s", (*options)->name));
            if ((*options)->value)
                LIST_ADD(arena, words, values.items[i]);
        }
    }
}

Strings trust_arguments(const Invocation *invocation)
{
    Strings words = {0};
    arguments_add_given(invocation, OPTIONS(TRUST_OPTIONS, &option_public_key_if_any), &words);
    return words;
}
