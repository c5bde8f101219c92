#include "bundle/registry/oci.h"

#include "base/text.h"

#define DIGEST_PREFIX "sha256:"

const char *oci_digest(Arena *arena, Digest digest)
{
    return arena_printf(arena, DIGEST_PREFIX "%s", digest_text(digest).hex);
}

bool oci_digest_parse(const char *text, Digest *digest)
{
    return text && string_take(&text, DIGEST_PREFIX) && digest_parse(text, digest);
}

json_t *oci_descriptor(Arena *arena, const char *type, Content content)
{
    return allocated(json_pack("{ss ss sI}", "mediaType", type, "digest",
                               oci_digest(arena, content.digest), "size",
                               (json_int_t)content.size));
}

bool oci_descriptor_parse(const json_t *descriptor, Content *content)
{
    const json_t *const size = json_object_get(descriptor, "size");
    content->size = (uint64_t)json_integer_value(size);
    return json_is_integer(size) && json_integer_value(size) >= 0 &&
           oci_digest_parse(json_get_text(descriptor, "digest"), &content->digest);
}
