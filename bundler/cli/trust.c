#include "cli/trust.h"

#include "base/path.h"
#include "base/text.h"
#include "cli/building.h"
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
        .reporter = invocation->reporter,
    };
    return trust_from_options(invocation, how, &options.trust, error) &&
           bundle_read(path, &options, bundle, error);
}

bool trust_open(Invocation *invocation, const char *path, unsigned how, Bundle *bundle,
                Error *error)
{
    if (!trust_read(invocation, path, how, bundle, error))
        return false;
    result_set_bundle(invocation, bundle);
    return !option_given(invocation, &option_into) ||
           outputs_spare_bundle(invocation, bundle, error);
}

bool trust_load_manifest(const Invocation *invocation, const Bundle *bundle,
                         const Manifest **manifest, Error *error)
{
    const ManifestOptions options = {
        .target = bundle->record.retargeted ? bundle->record.target : NULL,
        .allowed_env = option_values(invocation, &option_allow_env),
        .defer_env = true,
        .root = bundle->tree,
    };
    return manifest_parse(invocation->arena, bundle->manifest_text, bundle->record.manifest,
                          &options, manifest, error);
}

json_t *bundle_to_json(const Bundle *bundle)
{
    json_t *const json =
        allocated(json_pack("{so ss so sb}", "name", json_text(bundle->name), "id", bundle->id,
                            "signers", json_texts(bundle->signers), "verified", bundle->verified));
    json_set_text(json, "source", bundle->source);
    json_set_text(json, "image", bundle->record.toolchain.image);
    return json;
}

void result_set_bundle(Invocation *invocation, const Bundle *bundle)
{
    json_t *const json = bundle_to_json(bundle);
    if (option_given(invocation, &option_into))
        json_set_text(json, "tree", bundle->tree);
    json_object_set_new(invocation->result, "bundle", json);
}

void result_set_bundle_file(Invocation *invocation, const Bundle *bundle, const char *file)
{
    result_set_bundle(invocation, bundle);
    json_set_text(json_object_get(invocation->result, "bundle"), "file", file);
}

void result_add_bundled_fixtures(Invocation *invocation, const Bundle *bundle)
{
    for (size_t i = 0; i < bundle->record.fixtures.count; i++) {
        const RecordFixture *const fixture = bundle->record.fixtures.items[i];
        json_t *const row = json_add_row(invocation->result, "fixtures");
        json_set_text(row, "name", fixture->name);
        json_set_text(row, "path", fixture->path);
        json_set_count(row, "size", fixture->content.size);
        json_set_text(row, "sha256", digest_text(fixture->content.digest).hex);
        const bool present =
            fixture->publish ||
            (bundle->tree &&
             file_is_regular(path_join(invocation->arena, bundle->tree, fixture->path)));
        json_set_text(row, "status", present ? "verified" : "unpublished");
    }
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
