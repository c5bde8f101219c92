#include "bundle/envelope.h"

#include "base/text.h"
#include "bundle/base64.h"
#include "bundle/bounds.h"
#include "bundle/bundle.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define PAYLOAD_TYPE "application/vnd.in-toto+json"

size_t json_values_at_most(Bytes text)
{
    size_t values = 0;
    for (uint64_t i = 0; i < text.size; i++)
        values += text.data[i] == ',' || text.data[i] == '[' || text.data[i] == '{';
    return values;
}

bool untrusted_json_parse(Bytes text, const char *name, size_t value_limit, Json *json,
                          Error *error)
{
    if (json_values_at_most(text) > value_limit)
        return FAIL(error, STATUS_UNTRUSTED, "%s is past the limit of %zu JSON values", name,
                    value_limit);
    return json_parse(text, name, json, error) ||
           (error->status == STATUS_INVALID && FAIL(error, STATUS_UNTRUSTED, "%s", error->message));
}

static bool parse_signatures(Arena *arena, const json_t *rows, Envelope *envelope, Error *error)
{
    if (json_array_size(rows) > BUNDLE_SIGNATURE_LIMIT)
        return FAIL(error, STATUS_UNTRUSTED, "it has %zu signatures, and the limit is %d",
                    json_array_size(rows), BUNDLE_SIGNATURE_LIMIT);
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *const key_id = json_get_text(json_array_get(rows, i), "keyid");
        const char *const text = json_get_text(json_array_get(rows, i), "sig");
        if (!text)
            return FAIL(error, STATUS_UNTRUSTED, "signature %zu has no \"sig\"", i + 1);
        const EnvelopeSignature signature = {arena_string(arena, key_id ? key_id : ""),
                                             arena_string(arena, text)};
        LIST_ADD(arena, &envelope->signatures, signature);
    }
    return true;
}

bool envelope_parse(Arena *arena, Bytes text, Envelope *envelope, Error *error)
{
    AUTO(Json) json = NULL;
    if (!untrusted_json_parse(text, BUNDLE_INDEX_NAME, BUNDLE_ENVELOPE_VALUE_LIMIT, &json, error))
        return false;
    const char *const type = json_get_text(json, "payloadType");
    const char *const payload = json_get_text(json, "payload");
    if (!type || !payload)
        return FAIL(error, STATUS_UNTRUSTED, "%s is not a DSSE envelope", BUNDLE_INDEX_NAME);
    if (!string_equal(type, PAYLOAD_TYPE))
        return FAIL(error, STATUS_UNTRUSTED, "the payload type is \"%.200s\", not %s", type,
                    PAYLOAD_TYPE);
    if (!base64_decode(arena, payload, &envelope->payload))
        return FAIL(error, STATUS_UNTRUSTED, "the payload of %s is not base64", BUNDLE_INDEX_NAME);
    return parse_signatures(arena, json_object_get(json, "signatures"), envelope, error);
}

Bytes envelope_format(Arena *arena, const Envelope *envelope)
{
    AUTO(Arena) scratch = {0};
    AUTO(Json) json = allocated(json_object());
    json_set_text(json, "payloadType", PAYLOAD_TYPE);
    json_set_text(json, "payload", base64_encode(&scratch, envelope->payload));
    for (size_t i = 0; i < envelope->signatures.count; i++) {
        json_t *const row = json_add_row(json, "signatures");
        json_set_text(row, "keyid", envelope->signatures.items[i].key_id);
        json_set_text(row, "sig", envelope->signatures.items[i].text);
    }
    return bytes_of_string(arena_printf(arena, "%s\n", json_format(&scratch, json, JSON_COMPACT)));
}

/* DSSE's pre-authentication encoding: what is really signed. */
static Bytes signed_message(Arena *arena, Bytes payload)
{
    Text text = text_new(arena);
    text_printf(&text, "DSSEv1 %zu %s %" PRIu64 " ", strlen(PAYLOAD_TYPE), PAYLOAD_TYPE,
                payload.size);
    text_add_bytes(&text, payload.data, payload.size);
    return (Bytes){(const uint8_t *)text.data, text.length};
}

static int compare_signatures(const void *first, const void *second)
{
    const EnvelopeSignature *const a = first;
    const EnvelopeSignature *const b = second;
    const int order = strcmp(a->key_id, b->key_id);
    return order != 0 ? order : strcmp(a->text, b->text);
}

void envelope_sign(Arena *arena, Envelope *envelope, const SigningKey *key)
{
    AUTO(Arena) scratch = {0};
    const Signature made = signing_key_sign(key, signed_message(&scratch, envelope->payload));
    const EnvelopeSignature ours = {public_key_fingerprint(arena, &key->public_key),
                                    base64_encode(arena, (Bytes){made.bytes, sizeof made.bytes})};

    Envelope renewed = {.payload = envelope->payload};
    LIST_ADD(arena, &renewed.signatures, ours);
    for (size_t i = 0; i < envelope->signatures.count; i++)
        if (!string_equal(envelope->signatures.items[i].key_id, ours.key_id))
            LIST_ADD(arena, &renewed.signatures, envelope->signatures.items[i]);
    qsort(renewed.signatures.items, renewed.signatures.count, sizeof ours, compare_signatures);
    *envelope = renewed;
}

/* Other tools name keys in ways of their own, so only a fingerprint rules a key out. */
static bool names_another_key(const EnvelopeSignature *signature, const char *fingerprint)
{
    return string_starts_with(signature->key_id, FINGERPRINT_PREFIX) &&
           !string_equal(signature->key_id, fingerprint);
}

static bool is_signed_by(const Envelope *envelope, Bytes message, const PublicKey *key)
{
    AUTO(Arena) arena = {0};
    const char *const fingerprint = public_key_fingerprint(&arena, key);
    for (size_t i = 0; i < envelope->signatures.count; i++) {
        const EnvelopeSignature *const candidate = &envelope->signatures.items[i];
        Bytes bytes = {0};
        Signature signature;
        if (names_another_key(candidate, fingerprint) ||
            !base64_decode(&arena, candidate->text, &bytes) || bytes.size != sizeof signature.bytes)
            continue;
        memcpy(signature.bytes, bytes.data, sizeof signature.bytes);
        if (signature_holds(key, message, &signature))
            return true;
    }
    return false;
}

Strings envelope_signers(Arena *arena, const Envelope *envelope, PublicKeys keys)
{
    AUTO(Arena) scratch = {0};
    const Bytes message = signed_message(&scratch, envelope->payload);
    Strings signers = {0};
    for (size_t i = 0; i < keys.count; i++)
        if (is_signed_by(envelope, message, &keys.items[i]))
            LIST_ADD(arena, &signers, public_key_fingerprint(arena, &keys.items[i]));
    strings_sort_unique(&signers);
    return signers;
}

Strings envelope_claims(Arena *arena, const Envelope *envelope)
{
    Strings claims = {0};
    for (size_t i = 0; i < envelope->signatures.count; i++)
        if (*envelope->signatures.items[i].key_id)
            LIST_ADD(arena, &claims, arena_string(arena, envelope->signatures.items[i].key_id));
    return claims;
}
