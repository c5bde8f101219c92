#include "codeobj/metadata.h"

#include "base/text.h"
#include "codeobj/messagepack.h"

#include <msgpack.h>
#include <string.h>
#include <sys/param.h>

enum { NOTE_METADATA = 32 };

typedef msgpack_unpacked Unpacked;

static void Unpacked_cleanup(Unpacked *unpacked)
{
    msgpack_unpacked_destroy(unpacked);
}

static const msgpack_object *member(const msgpack_object *map, const char *key,
                                    msgpack_object_type type)
{
    for (uint32_t i = 0; map->type == MSGPACK_OBJECT_MAP && i < map->via.map.size; i++) {
        const msgpack_object_kv *const pair = &map->via.map.ptr[i];
        if (pair->key.type == MSGPACK_OBJECT_STR && pair->val.type == type &&
            bytes_equal((Bytes){(const uint8_t *)pair->key.via.str.ptr, pair->key.via.str.size},
                        bytes_of_string(key)))
            return &pair->val;
    }
    return NULL;
}

static const char *text_member(Arena *arena, const msgpack_object *map, const char *key)
{
    const msgpack_object *const value = member(map, key, MSGPACK_OBJECT_STR);
    return value ? arena_copy(arena, value->via.str.ptr, value->via.str.size) : NULL;
}

/* Capped so that the sum of two cannot overflow. */
static uint32_t number_member(const msgpack_object *map, const char *key)
{
    const msgpack_object *const value = member(map, key, MSGPACK_OBJECT_POSITIVE_INTEGER);
    return value ? (uint32_t)MIN(value->via.u64, (uint64_t)INT32_MAX) : 0;
}

static KernelArgument argument_of(Arena *arena, const msgpack_object *map)
{
    const char *const kind = text_member(arena, map, ".value_kind");
    return (KernelArgument){
        .name = text_member(arena, map, ".name"),
        .kind = kind ? kind : "",
        .value_type = text_member(arena, map, ".value_type"),
        .address_space = text_member(arena, map, ".address_space"),
        .offset = number_member(map, ".offset"),
        .size = number_member(map, ".size"),
    };
}

static KernelMetadata metadata_of(Arena *arena, const msgpack_object *map)
{
    const msgpack_object *const dynamic =
        member(map, ".uses_dynamic_stack", MSGPACK_OBJECT_BOOLEAN);
    KernelMetadata metadata = {
        .kernarg_size = number_member(map, ".kernarg_segment_size"),
        .kernarg_alignment = number_member(map, ".kernarg_segment_align"),
        .group_segment_size = number_member(map, ".group_segment_fixed_size"),
        .private_segment_size = number_member(map, ".private_segment_fixed_size"),
        .max_workgroup_size = number_member(map, ".max_flat_workgroup_size"),
        .wavefront_size = number_member(map, ".wavefront_size"),
        .sgpr_count = number_member(map, ".sgpr_count"),
        .vgpr_count = number_member(map, ".vgpr_count"),
        .agpr_count = number_member(map, ".agpr_count"),
        .sgpr_spill_count = number_member(map, ".sgpr_spill_count"),
        .vgpr_spill_count = number_member(map, ".vgpr_spill_count"),
        .uses_dynamic_stack = dynamic && dynamic->via.boolean,
    };
    const msgpack_object *const arguments = member(map, ".args", MSGPACK_OBJECT_ARRAY);
    for (uint32_t i = 0; arguments && i < arguments->via.array.size; i++)
        LIST_ADD(arena, &metadata.arguments, argument_of(arena, &arguments->via.array.ptr[i]));
    return metadata;
}

Bytes metadata_encoded(const MetadataIndex *index, const char *kernel)
{
    const Bytes *const encoded = map_get(&index->entries, kernel);
    return encoded ? *encoded : (Bytes){0};
}

bool metadata_get(Arena *arena, const MetadataIndex *index, const char *kernel,
                  KernelMetadata *metadata, Error *error)
{
    const Bytes encoded = metadata_encoded(index, kernel);
    if (encoded.size == 0)
        return FAIL(error, STATUS_INVALID, "the code object has no readable metadata for kernel %s",
                    kernel);
    AUTO(Unpacked) unpacked = {0};
    size_t offset = 0;
    if (msgpack_unpack_next(&unpacked, (const char *)encoded.data, encoded.size, &offset) !=
        MSGPACK_UNPACK_SUCCESS)
        return FAIL(error, STATUS_INVALID, "the metadata of kernel %s is damaged", kernel);
    *metadata = metadata_of(arena, &unpacked.data);
    metadata->name = arena_string(arena, kernel);
    metadata->encoded = encoded;
    return true;
}

/* A kernel goes by its descriptor's symbol; ".name" is the source's name, which may be another. */
static const char *name_of(Arena *arena, Bytes kernel)
{
    Bytes name = messagepack_string(messagepack_member(kernel, ".symbol"));
    if (name.size == 0)
        name = messagepack_string(messagepack_member(kernel, ".name"));
    char *const text = arena_copy(arena, name.data, name.size);
    if (string_ends_with(text, ".kd"))
        text[strlen(text) - strlen(".kd")] = '\0';
    return text;
}

static void index_note(Arena *arena, Bytes note, MetadataIndex *index)
{
    Cursor cursor = {messagepack_member(note, "amdhsa.kernels")};
    for (uint64_t left = messagepack_array(&cursor); left > 0 && !cursor.overrun; left--) {
        Bytes *const kernel = ARENA_NEW(arena, Bytes, 1);
        *kernel = messagepack_value(&cursor);
        map_add(arena, &index->entries, name_of(arena, *kernel), kernel);
    }
}

/* It looks for the name's end alone: memmem is far slower to start with a longer needle. */
static bool may_name(Bytes note, const char *name)
{
    enum { QUICK_NEEDLE_LIMIT = 256 };
    const size_t length = strlen(name);
    const size_t skipped = length > QUICK_NEEDLE_LIMIT ? length - QUICK_NEEDLE_LIMIT : 0;
    return memmem(note.data, note.size, name + skipped, length - skipped);
}

/* Indexes the notes in which `word` may occur, and stops once there is a kernel of that name. */
static bool index_notes(Arena *arena, const CodeObject *object, const char *word,
                        MetadataIndex *index, Error *error)
{
    AUTO(Arena) scratch = {0};
    ElfNotes notes;
    *index = (MetadataIndex){0};
    if (!elf_file_notes(&scratch, &object->elf, &notes, error))
        return false;
    for (size_t i = 0; i < notes.count && !(word && map_has(&index->entries, word)); i++) {
        const ElfNote note = notes.items[i];
        if (note.type == NOTE_METADATA && string_equal(note.owner, "AMDGPU") &&
            (!word || may_name(note.description, word)))
            index_note(arena, note.description, index);
    }
    return true;
}

bool metadata_index(Arena *arena, const CodeObject *object, MetadataIndex *index, Error *error)
{
    return index_notes(arena, object, NULL, index, error);
}

bool metadata_find(Arena *arena, const CodeObject *object, const char *kernel,
                   KernelMetadata *metadata, Error *error)
{
    AUTO(Arena) scratch = {0};
    MetadataIndex index;
    return index_notes(&scratch, object, kernel, &index, error) &&
           metadata_get(arena, &index, kernel, metadata, error);
}

bool metadata_look_up(Arena *arena, const CodeObject *object, MetadataLookup *lookup,
                      const char *kernel, KernelMetadata *metadata, Error *error)
{
    /* An index of a large object costs as much as so many searches of it. */
    enum { SEARCHES_BEFORE_INDEX = 12 };
    const size_t earlier = lookup->searches++;
    if (earlier < SEARCHES_BEFORE_INDEX)
        return metadata_find(arena, object, kernel, metadata, error);
    return (earlier > SEARCHES_BEFORE_INDEX ||
            metadata_index(arena, object, &lookup->index, error)) &&
           metadata_get(arena, &lookup->index, kernel, metadata, error);
}
