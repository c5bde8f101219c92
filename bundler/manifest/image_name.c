#include "manifest/image_name.h"

#include "base/digest.h"
#include "base/text.h"

#include <string.h>

static const struct {
    const char *prefix;
    ImageKind kind;
} transports[] = {
    {"oci:", IMAGE_LAYOUT},
    {"docker-archive:", IMAGE_ARCHIVE},
    {"rootfs:", IMAGE_ROOTFS},
};

static bool parse_place(Arena *arena, const char *place, ImageName *name, Error *error)
{
    const size_t length = name->kind == IMAGE_ROOTFS ? strlen(place) : strcspn(place, ":");
    name->path = arena_copy(arena, place, length);
    if (place[length] && place[length + 1])
        name->reference.tag = place + length + 1;
    return length > 0 || FAIL(error, STATUS_INVALID, "\"%s\" lacks a path", name->text);
}

static bool parse_digest(Arena *arena, const char *digits, ImageName *name, Error *error)
{
    Digest digest;
    if (!digest_parse(digits, &digest))
        return FAIL(error, STATUS_INVALID,
                    "\"%s\" is not a digest, which has 64 hexadecimal digits", name->text);
    name->kind = IMAGE_DIGEST;
    name->reference.digest = arena_printf(arena, "sha256:%s", digest_text(digest).hex);
    return true;
}

bool image_name_parse(Arena *arena, const char *text, ImageName *name, Error *error)
{
    const char *rest = arena_string(arena, text);
    *name = (ImageName){.text = rest};
    if (string_equal(text, "none"))
        return true;
    if (string_take(&rest, "sha256:"))
        return parse_digest(arena, rest, name, error);
    for (size_t i = 0; i < COUNT_OF(transports) && !string_starts_with(text, "oci://"); i++) {
        name->kind = transports[i].kind;
        if (string_take(&rest, transports[i].prefix))
            return parse_place(arena, rest, name, error);
    }
    if (text[0] == '/' || text[0] == '.' || string_ends_with(text, ".tar"))
        return FAIL(error, STATUS_INVALID,
                    "\"%s\" looks like a path; put oci:, docker-archive: or rootfs: before it",
                    text);
    name->kind = IMAGE_REGISTRY;
    return registry_reference_parse(arena, text, &name->reference, error);
}

const char *image_digest_of(const char *reference)
{
    const char *const at = reference ? strchr(reference, '@') : NULL;
    return at ? at + 1 : reference;
}
