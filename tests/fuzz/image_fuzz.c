/* An image's name, and its documents. Every digest leads to the same text, so one input is an
 * index, a manifest and a configuration at once. */
#include "image/description.h"
#include "manifest/image_name.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool get_same(void *text, Digest digest, bool is_manifest, Bytes *document, Error *error)
{
    *document = *(const Bytes *)text;
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO(Arena) arena = {0};
    Bytes text = {data, size};
    ImageName name;
    ImageDescription description;
    Error error = {0};
    if (image_name_parse(&arena, arena_copy(&arena, data, size), &name, &error) &&
        name.kind == IMAGE_REGISTRY && !name.reference.tag && !name.reference.digest)
        abort();
    if (image_describe(&arena, text, (Documents){get_same, &text}, &description, &error) &&
        description.layers.count == 0)
        abort();
    return 0;
}
