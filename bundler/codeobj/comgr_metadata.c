#include "codeobj/comgr_api.h"

#include "base/text.h"
#include "codeobj/comgr.h"

#include <string.h>
#include <sys/param.h>

enum { NOTE_V2_METADATA = 10, NOTE_METADATA = 32, DEEPEST_NODE = 16 };

typedef struct {
    const ComgrApi *api;
    json_t *object;
    unsigned depth;
} Visitor;

static json_t *tree_of(const ComgrApi *api, ComgrHandle node, unsigned depth);

static ComgrStatus add_member(ComgrHandle key, ComgrHandle value, void *context)
{
    const Visitor *const visitor = context;
    AUTO(Json) name = tree_of(visitor->api, key, visitor->depth);
    json_object_set_new(visitor->object, json_string_value(name),
                        tree_of(visitor->api, value, visitor->depth));
    return COMGR_SUCCESS;
}

static json_t *tree_of(const ComgrApi *api, ComgrHandle node, unsigned depth)
{
    int kind = 0;
    size_t size = 0;
    if (depth > DEEPEST_NODE || api->get_metadata_kind(node, &kind) != COMGR_SUCCESS)
        return json_null();
    if (kind == COMGR_NODE_MAP) {
        Visitor visitor = {api, json_object(), depth + 1};
        api->iterate_map_metadata(node, add_member, &visitor);
        return visitor.object;
    }
    if (kind == COMGR_NODE_LIST && api->get_metadata_list_size(node, &size) == COMGR_SUCCESS) {
        json_t *const list = json_array();
        ComgrHandle element;
        for (size_t i = 0; i < size && api->index_list_metadata(node, i, &element) == COMGR_SUCCESS;
             i++)
            json_array_append_new(list, tree_of(api, element, depth + 1));
        return list;
    }
    if (kind != COMGR_NODE_STRING || api->get_metadata_string(node, &size, NULL) != COMGR_SUCCESS)
        return json_null();
    AUTO(Arena) arena = {0};
    char *const text = ARENA_NEW(&arena, char, size + 1);
    api->get_metadata_string(node, &size, text);
    return json_text(text);
}

static bool read_tree(const ComgrApi *api, const void *context, FILE *answer)
{
    const Text *const image = context;
    ComgrHandle data;
    ComgrHandle root;
    if (api->create_data(COMGR_DATA_EXECUTABLE, &data) != COMGR_SUCCESS ||
        api->set_data(data, image->length, image->data) != COMGR_SUCCESS ||
        api->get_data_metadata(data, &root) != COMGR_SUCCESS)
        return false;
    AUTO(Json) tree = tree_of(api, root, 0);
    return json_dumpf(tree, answer, JSON_COMPACT) == 0;
}

static void add_padded(Text *text, const void *data, size_t size)
{
    text_add_bytes(text, data, size);
    text_add_bytes(text, "\0\0\0", -size % 4);
}

/* A code object that holds one note and nothing else: amd_comgr copies and parses all that it is
 * given, which for a Tensile object takes seconds and a gigabyte. */
static Text image_of_note(Arena *arena, const CodeObject *object, ElfNote note)
{
    const Elf64_Nhdr head = {(Elf64_Word)strlen(note.owner) + 1, (Elf64_Word)note.description.size,
                             note.type};
    Text body = text_new(arena);
    text_add_bytes(&body, &head, sizeof head);
    add_padded(&body, note.owner, head.n_namesz);
    add_padded(&body, note.description.data, note.description.size);

    struct {
        Elf64_Ehdr file;
        Elf64_Phdr segment;
    } headers = {
        .file = {.e_type = ET_DYN,
                 .e_machine = EM_AMDGPU,
                 .e_version = EV_CURRENT,
                 .e_phoff = sizeof(Elf64_Ehdr),
                 .e_flags = object->elf.flags,
                 .e_ehsize = sizeof(Elf64_Ehdr),
                 .e_phentsize = sizeof(Elf64_Phdr),
                 .e_phnum = 1},
        .segment = {.p_type = PT_NOTE,
                    .p_offset = sizeof headers,
                    .p_filesz = body.length,
                    .p_align = 4},
    };
    memcpy(headers.file.e_ident, object->elf.bytes.data, EI_NIDENT);
    Text image = text_new(arena);
    text_add_bytes(&image, &headers, sizeof headers);
    text_add_bytes(&image, body.data, body.length);
    return image;
}

/* Version 2 has one YAML document for all kernels. Later, a note is any MessagePack map, so the
 * kernel's own can be one. */
static bool choose_note(Arena *arena, const CodeObject *object, Bytes encoded, ElfNote *note,
                        Error *error)
{
    ElfNotes notes = {0};
    *note = (ElfNote){"AMDGPU", NOTE_METADATA, encoded};
    if (encoded.size == 0 && !elf_file_notes(arena, &object->elf, &notes, error))
        return false;
    for (size_t i = 0; i < notes.count; i++)
        if (notes.items[i].type == NOTE_V2_METADATA && string_equal(notes.items[i].owner, "AMD"))
            *note = notes.items[i];
    return true;
}

static json_t *kernel_in_tree(json_t *tree, const char *kernel)
{
    size_t i = 0;
    json_t *entry = NULL;
    json_array_foreach(json_object_get(tree, "Kernels"), i, entry)
        if (string_equal(json_get_text(entry, "Name"), kernel))
            return entry;
    return NULL;
}

bool comgr_kernel_metadata(const Comgr *comgr, const CodeObject *object, const char *kernel,
                           Bytes encoded, Json *metadata, Error *error)
{
    AUTO(Arena) arena = {0};
    AUTO(Json) tree = NULL;
    ElfNote note;
    if (!choose_note(&arena, object, encoded, &note, error))
        return false;
    if (note.description.size > 0) {
        const Text image = image_of_note(&arena, object, note);
        Bytes answer;
        if (!comgr_run(&arena, comgr, "read the metadata", read_tree, &image, &answer, error) ||
            !json_parse(answer, "amd_comgr's answer", &tree, error))
            return false;
    }
    *metadata = json_incref(encoded.size > 0 ? tree : kernel_in_tree(tree, kernel));
    return json_is_object(*metadata) ||
           FAIL(error, STATUS_INVALID, "the code object has no metadata for kernel %s", kernel);
}

static uint32_t number_in(const json_t *map, const char *key)
{
    const char *const text = json_get_text(map, key);
    uint64_t number = 0;
    return text && string_to_u64(text, &number) ? (uint32_t)MIN(number, (uint64_t)INT32_MAX) : 0;
}

static const char *text_in(Arena *arena, const json_t *map, const char *key, const char *otherwise)
{
    const char *const text = json_get_text(map, key);
    return text ? arena_string(arena, text) : otherwise;
}

KernelMetadata comgr_version_2_metadata(Arena *arena, const json_t *metadata)
{
    const json_t *const code = json_object_get(metadata, "CodeProps");
    KernelMetadata kernel = {
        .name = text_in(arena, metadata, "Name", ""),
        .kernarg_size = number_in(code, "KernargSegmentSize"),
        .kernarg_alignment = number_in(code, "KernargSegmentAlign"),
        .group_segment_size = number_in(code, "GroupSegmentFixedSize"),
        .private_segment_size = number_in(code, "PrivateSegmentFixedSize"),
        .max_workgroup_size = number_in(code, "MaxFlatWorkGroupSize"),
        .wavefront_size = number_in(code, "WavefrontSize"),
        .sgpr_count = number_in(code, "NumSGPRs"),
        .vgpr_count = number_in(code, "NumVGPRs"),
        .sgpr_spill_count = number_in(code, "NumSpilledSGPRs"),
        .vgpr_spill_count = number_in(code, "NumSpilledVGPRs"),
    };
    /* It states no offsets: each argument follows the last, at its own alignment. */
    uint64_t end = 0;
    size_t i = 0;
    const json_t *entry = NULL;
    json_array_foreach(json_object_get(metadata, "Args"), i, entry) {
        const uint64_t alignment = MAX(number_in(entry, "Align"), 1U);
        const KernelArgument argument = {
            .name = text_in(arena, entry, "Name", NULL),
            .kind = text_in(arena, entry, "ValueKind", ""),
            .value_type = text_in(arena, entry, "ValueType", NULL),
            .address_space = text_in(arena, entry, "AddrSpaceQual", NULL),
            .offset = (uint32_t)MIN(roundup(end, alignment), (uint64_t)INT32_MAX),
            .size = number_in(entry, "Size"),
        };
        end = argument.offset + argument.size;
        LIST_ADD(arena, &kernel.arguments, argument);
    }
    return kernel;
}
