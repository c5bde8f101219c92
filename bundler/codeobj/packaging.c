#include "codeobj/packaging.h"

#include "base/map.h"
#include "base/text.h"

Strings names_numbered(Arena *arena, Strings names)
{
    Map counts = {0};
    Strings numbered = {0};
    for (size_t i = 0; i < names.count; i++) {
        map_add(arena, &counts, names.items[i], ARENA_NEW(arena, size_t, 1));
        size_t *const count = map_get(&counts, names.items[i]);
        LIST_ADD(arena, &numbered, arena_printf(arena, "%s\n%zu", names.items[i], (*count)++));
    }
    return numbered;
}

bool order_differs(Strings a, Strings b)
{
    AUTO(Arena) arena = {0};
    Map places = {0};
    for (size_t i = 0; i < b.count; i++)
        map_add(&arena, &places, b.items[i], (void *)&b.items[i]);
    const char *const *previous = NULL;
    for (size_t i = 0; i < a.count; i++) {
        const char *const *const place = (const char *const *)map_get(&places, a.items[i]);
        if (place && previous && place < previous)
            return true;
        previous = place ? place : previous;
    }
    return false;
}

static const char *form_of(const Container *container)
{
    static const char *const forms[] = {
        [CONTAINER_CODE_OBJECT] = "a bare code object",
        [CONTAINER_BUNDLES] = "an offload bundle",
        [CONTAINER_HOST] = "a host's file",
        [CONTAINER_ARCHIVE] = "a static library",
    };
    return forms[container->kind];
}

static const char *compression_of(Arena *arena, const DeviceCode *code)
{
    const OffloadBundle *const bundle = code->bundle;
    if (!bundle || bundle->compression == COMPRESSION_NONE)
        return "none";
    return arena_printf(arena, "%s (format %u)",
                        bundle->compression == COMPRESSION_ZLIB ? "zlib" : "zstd", bundle->version);
}

static bool is_recompressed(const OffloadBundle *a, const OffloadBundle *b)
{
    return a && b && a->compression != COMPRESSION_NONE && a->size == b->size &&
           a->hash == b->hash && !bytes_equal(a->payload, b->payload);
}

static Strings targets_in_order(Arena *arena, DeviceCodes codes)
{
    Strings targets = {0};
    for (size_t i = 0; i < codes.count; i++)
        LIST_ADD(arena, &targets, arena_string(arena, target_text(codes.items[i].target).id));
    return names_numbered(arena, targets);
}

/* Thousands of code objects may differ in one way, which is said once. */
typedef struct {
    Arena *arena;
    Remarks *remarks;
    Arena scratch;
    Map said;
} Notebook;

static void Notebook_cleanup(Notebook *notebook)
{
    Arena_cleanup(&notebook->scratch);
}

static void remark(Notebook *notebook, const char *subject, const char *predicate)
{
    const char *const text = arena_printf(&notebook->scratch, "%s %s", subject, predicate);
    if (map_add(&notebook->scratch, &notebook->said, text, NULL))
        LIST_ADD(notebook->arena, notebook->remarks,
                 (Remark){subject, arena_string(notebook->arena, text)});
}

static bool remark_change(Notebook *notebook, const char *subject, const char *a, const char *b)
{
    const bool changed = !string_equal(a, b);
    if (changed)
        remark(notebook, subject, arena_printf(&notebook->scratch, "changed from %s to %s", a, b));
    return changed;
}

static void compare_storage(Notebook *notebook, const DeviceCode *a, const DeviceCode *b)
{
    static const char compression[] = "the compression";
    if (!remark_change(notebook, compression, compression_of(&notebook->scratch, a),
                       compression_of(&notebook->scratch, b)) &&
        is_recompressed(a->bundle, b->bundle))
        remark(notebook, compression, "has another level, or is by another release of its library");
    if (a->id && b->id && target_equal(a->target, b->target))
        remark_change(notebook, "an entry's name", a->id, b->id);
}

void packaging_compare(Arena *arena, const Container *a, const Container *b, Remarks *remarks)
{
    AUTO(Notebook) notebook = {arena, remarks};
    Arena *const scratch = &notebook.scratch;
    if (!remark_change(&notebook, "the container", form_of(a), form_of(b)))
        remark_change(&notebook, "the number of offload bundles",
                      arena_printf(scratch, "%zu", codes_count_bundles(a->codes)),
                      arena_printf(scratch, "%zu", codes_count_bundles(b->codes)));

    const Strings first = targets_in_order(scratch, a->codes);
    const Strings second = targets_in_order(scratch, b->codes);
    if (order_differs(first, second))
        remark(&notebook, "the order of the code objects", "changed");

    /* One without a counterpart for its target is held against the other file's first. */
    Map others = {0};
    for (size_t i = 0; i < second.count; i++)
        map_add(scratch, &others, second.items[i], &b->codes.items[i]);
    for (size_t i = 0; second.count > 0 && i < first.count; i++) {
        const DeviceCode *const other = map_get(&others, first.items[i]);
        compare_storage(&notebook, &a->codes.items[i], other ? other : b->codes.items);
    }
}
