#include "codeobj/compare.h"

#include "base/interrupt.h"
#include "base/text.h"
#include "codeobj/extract.h"
#include "codeobj/metadata.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_KEPT_CODES = 5 };

/* One of the two files. */
typedef struct {
    const Container *container;
    OpenBundle open;
} Source;

static void Source_cleanup(Source *source)
{
    OpenBundle_cleanup(&source->open);
}

typedef struct {
    Arena *arena;
    Comparison *result;
    Source *a;
    Source *b;
    size_t kept_codes;
    const char *member; /* that is being compared */
} Comparer;

/* One of two code objects. */
typedef struct {
    Arena arena;
    CodeObject object;
    Kernels kernels;
    MetadataIndex metadata;
} Contents;

static void Contents_cleanup(Contents *contents)
{
    CodeObject_cleanup(&contents->object);
    Arena_cleanup(&contents->arena);
}

Change change_of(const void *a, const void *b)
{
    if (a && b)
        return CHANGE_CHANGED;
    return a ? CHANGE_REMOVED : CHANGE_ADDED;
}

static SectionChanges section_changes(Arena *arena, const ElfFile *a, const ElfFile *b)
{
    AUTO(Arena) scratch = {0};
    SectionChanges changes = {0};
    const SectionPairs pairs = sections_pair(&scratch, a, b);
    for (size_t i = 0; i < pairs.count; i++) {
        const SectionPair pair = pairs.items[i];
        const ElfSection *const either = pair.a ? pair.a : pair.b;
        if (either && !section_is_same(pair))
            LIST_ADD(arena, &changes,
                     (SectionChange){arena_string(arena, either->name), change_of(pair.a, pair.b),
                                     section_is_secondary(either), pair.a ? pair.a->size : 0,
                                     pair.b ? pair.b->size : 0});
    }
    return changes;
}

/* Bytes 16 to 23 only say how far away the code lies. */
static bool same_descriptor(Bytes a, Bytes b)
{
    enum { ENTRY_START = 16, ENTRY_END = 24 };
    return a.size == b.size && memcmp(a.data, b.data, ENTRY_START) == 0 &&
           memcmp(a.data + ENTRY_END, b.data + ENTRY_END, a.size - ENTRY_END) == 0;
}

static Bytes copy_of(Arena *arena, Bytes bytes)
{
    return (Bytes){(const uint8_t *)arena_copy(arena, bytes.data, bytes.size), bytes.size};
}

static void compare_kernel(Comparer *comparer, const Contents *a, const Contents *b,
                           const Kernel *kernel, CodeChange *code)
{
    Arena *const arena = comparer->arena;
    const Kernel *const other = kernels_find(b->kernels, kernel->name);
    KernelChange change = {.change = change_of(kernel, other)};
    if (other && !bytes_equal(kernel_instructions(kernel), kernel_instructions(other))) {
        LIST_ADD(arena, &change.parts, "code");
        if (comparer->kept_codes++ < MOST_KEPT_CODES) {
            change.a_code = copy_of(arena, kernel_instructions(kernel));
            change.b_code = copy_of(arena, kernel_instructions(other));
        }
    }
    if (other && !same_descriptor(kernel->descriptor, other->descriptor))
        LIST_ADD(arena, &change.parts, "descriptor");
    if (other && !bytes_equal(metadata_encoded(&a->metadata, kernel->name),
                              metadata_encoded(&b->metadata, kernel->name)))
        LIST_ADD(arena, &change.parts, "metadata");
    if (other && change.parts.count == 0)
        return;
    change.name = arena_string(arena, kernel->name);
    LIST_ADD(arena, &code->kernels, change);
}

static int by_place(const void *left, const void *right)
{
    const Kernel *const a = left;
    const Kernel *const b = right;
    if (a->code.data != b->code.data)
        return a->code.data < b->code.data ? -1 : 1;
    return strcmp(a->name, b->name);
}

/* By their places in the file, since in an unlinked object each may have the address 0. */
static Strings names_in_order(Arena *arena, Kernels kernels)
{
    Kernels sorted = {0};
    for (size_t i = 0; i < kernels.count; i++)
        LIST_ADD(arena, &sorted, kernels.items[i]);
    if (sorted.count > 0)
        qsort(sorted.items, sorted.count, sizeof *sorted.items, by_place);
    Strings names = {0};
    for (size_t i = 0; i < sorted.count; i++)
        LIST_ADD(arena, &names, sorted.items[i].name);
    return names;
}

static void compare_kernels(Comparer *comparer, const Contents *a, const Contents *b,
                            CodeChange *code)
{
    AUTO(Arena) arena = {0};
    code->reordered =
        order_differs(names_in_order(&arena, a->kernels), names_in_order(&arena, b->kernels));
    for (size_t i = 0; i < a->kernels.count; i++)
        compare_kernel(comparer, a, b, &a->kernels.items[i], code);
    for (size_t i = 0; i < b->kernels.count; i++)
        if (!kernels_find(a->kernels, b->kernels.items[i].name))
            LIST_ADD(comparer->arena, &code->kernels,
                     (KernelChange){arena_string(comparer->arena, b->kernels.items[i].name),
                                    CHANGE_ADDED});
}

static bool open_contents(const Source *source, Bytes bytes, Contents *contents, Error *error)
{
    return code_object_open(&contents->object, bytes, error) ||
           FAIL_WITHIN(error, "%s", source->container->name);
}

static bool read_kernels(const Source *source, Contents *contents, Error *error)
{
    return (code_object_kernels(&contents->arena, &contents->object, &contents->kernels, error) &&
            metadata_index(&contents->arena, &contents->object, &contents->metadata, error)) ||
           FAIL_WITHIN(error, "%s", source->container->name);
}

static bool compare_objects(Comparer *comparer, Bytes first, Bytes second, CodeChange *change,
                            Error *error)
{
    AUTO(Contents) a = {0};
    AUTO(Contents) b = {0};
    if (!open_contents(comparer->a, first, &a, error) ||
        !open_contents(comparer->b, second, &b, error))
        return false;
    change->a_version = a.object.version;
    change->b_version = b.object.version;
    change->sections = section_changes(comparer->arena, &a.object.elf, &b.object.elf);
    change->ways = explain_difference(comparer->arena, (Explained){&a.object.elf},
                                      (Explained){&b.object.elf}, &comparer->result->paths);
    if (!(change->ways & DIFFERS_IN_SUBSTANCE))
        return true;
    if (!read_kernels(comparer->a, &a, error) || !read_kernels(comparer->b, &b, error))
        return false;
    compare_kernels(comparer, &a, &b, change);
    return true;
}

/* One of the two may be NULL. */
static bool compare_codes(Comparer *comparer, const DeviceCode *a, const DeviceCode *b,
                          size_t index, Error *error)
{
    CodeChange change = {
        .change = change_of(a, b),
        .a_target = (a ? a : b)->target,
        .b_target = (b ? b : a)->target,
        .index = index,
        .ways = DIFFERS_IN_SUBSTANCE,
        .member = comparer->member,
    };
    Bytes first;
    Bytes second;
    if (a && b) {
        if (!interrupt_check(error) ||
            !extract_view(comparer->a->container, a, &comparer->a->open, &first, error) ||
            !extract_view(comparer->b->container, b, &comparer->b->open, &second, error))
            return false;
        if (bytes_equal(first, second)) {
            comparer->result->same_codes++;
            return true;
        }
        if (!compare_objects(comparer, first, second, &change, error))
            return false;
    }
    /* Its bytes differ, so if nothing else does, its layout must. */
    if (change.ways == 0)
        change.ways = DIFFERS_IN_PACKAGING;
    comparer->result->ways |= change.ways;
    LIST_ADD(comparer->arena, &comparer->result->codes, change);
    return true;
}

/* The second file's codes for one target, and how many of the first's have been seen. */
typedef struct {
    DeviceCodes codes;
    size_t seen;
    size_t revisited;
} Group;

static Group *group_of(Arena *arena, Map *groups, const DeviceCode *code)
{
    const TargetText text = target_text(code->target);
    if (!map_has(groups, text.id))
        map_add(arena, groups, arena_string(arena, text.id), ARENA_NEW(arena, Group, 1));
    return map_get(groups, text.id);
}

/* Pairs the codes by target, and within a target by their order. */
static bool compare_all_codes(Comparer *comparer, DeviceCodes a, DeviceCodes b, Error *error)
{
    if (a.count == 1 && b.count == 1)
        return compare_codes(comparer, a.items, b.items, 0, error);

    AUTO(Arena) arena = {0};
    Map groups = {0};
    for (size_t i = 0; i < b.count; i++) {
        Group *const group = group_of(&arena, &groups, &b.items[i]);
        LIST_ADD(&arena, &group->codes, b.items[i]);
    }
    for (size_t i = 0; i < a.count; i++) {
        Group *const group = group_of(&arena, &groups, &a.items[i]);
        const size_t index = group->seen++;
        const DeviceCode *const other =
            index < group->codes.count ? &group->codes.items[index] : NULL;
        if (!compare_codes(comparer, &a.items[i], other, index, error))
            return false;
    }
    for (size_t i = 0; i < b.count; i++) {
        Group *const group = group_of(&arena, &groups, &b.items[i]);
        const size_t index = group->revisited++;
        if (index >= group->seen && !compare_codes(comparer, NULL, &b.items[i], index, error))
            return false;
    }
    return true;
}

static const char *mismatch_of(const Container *a, const Container *b)
{
    if (a->kind == CONTAINER_ARCHIVE || b->kind == CONTAINER_ARCHIVE)
        return "one is a static library, and the other is not";
    return (a->kind == CONTAINER_HOST) != (b->kind == CONTAINER_HOST)
               ? "one is a host's file, and the other device code alone"
               : NULL;
}

static bool compare_hosts(Comparer *comparer, const Container *a, const Container *b, Error *error)
{
    Arena *const arena = comparer->arena;
    Comparison *const result = comparer->result;
    if (mismatch_of(a, b)) {
        result->mismatch = mismatch_of(a, b);
        result->ways |= DIFFERS_IN_SUBSTANCE;
    }
    if (a->kind != CONTAINER_HOST || b->kind != CONTAINER_HOST)
        return true;

    AUTO(ElfFile) first = {0};
    AUTO(ElfFile) second = {0};
    if (!elf_file_open(&first, a->bytes, error) || !elf_file_open(&second, b->bytes, error))
        return false;
    const SectionChanges sections = section_changes(arena, &first, &second);
    for (size_t i = 0; i < sections.count; i++) {
        sections.items[i].member = comparer->member;
        LIST_ADD(arena, &result->host_sections, sections.items[i]);
    }
    result->host_ways |=
        explain_difference(arena, (Explained){&first, a}, (Explained){&second, b}, &result->paths);
    return true;
}

/* Two files, or two members of libraries. */
static bool compare_parts(Comparer *comparer, const Container *a, const Container *b, Error *error)
{
    Remarks *const remarks = &comparer->result->remarks;
    const size_t earlier = remarks->count;
    packaging_compare(comparer->arena, a, b, remarks);
    for (size_t i = earlier; i < remarks->count; i++)
        remarks->items[i].member = comparer->member;

    AUTO(Source) first = {a};
    AUTO(Source) second = {b};
    Comparer inner = *comparer;
    inner.a = &first;
    inner.b = &second;
    const bool done =
        compare_all_codes(&inner, a->codes, b->codes, error) && compare_hosts(&inner, a, b, error);
    comparer->kept_codes = inner.kept_codes;
    return done;
}

static bool open_member(const Container *library, const ArMember *member, Container *container,
                        Error *error)
{
    AUTO(Arena) arena = {0};
    return !member || !member_is_container(member) ||
           container_read(container, member->bytes,
                          arena_printf(&arena, "%s: %s", library->name, member->name), error);
}

/* A member of a library, or NULL for one that it lacks. */
typedef struct {
    const Container *library;
    const ArMember *member;
} MemberSide;

static bool compare_member(Comparer *comparer, MemberSide a, MemberSide b, Error *error)
{
    Comparison *const result = comparer->result;
    AUTO(Container) first = {0};
    AUTO(Container) second = {0};
    if (!open_member(a.library, a.member, &first, error) ||
        !open_member(b.library, b.member, &second, error))
        return false;
    if (a.member && b.member && bytes_equal(a.member->bytes, b.member->bytes)) {
        result->same_codes += first.codes.count;
        return true;
    }

    comparer->member = arena_string(comparer->arena, (a.member ? a : b).member->name);
    LIST_ADD(comparer->arena, &result->members,
             (MemberChange){comparer->member, change_of(a.member, b.member)});
    if (first.name && second.name)
        return compare_parts(comparer, &first, &second, error);
    result->ways |= DIFFERS_IN_SUBSTANCE;
    const DeviceCodes none = {0};
    return compare_all_codes(comparer, first.codes, none, error) &&
           compare_all_codes(comparer, none, second.codes, error);
}

static Strings member_keys(Arena *arena, ArMembers members, Map *by_key)
{
    Strings names = {0};
    for (size_t i = 0; i < members.count; i++)
        LIST_ADD(arena, &names, members.items[i].name);
    const Strings keys = names_numbered(arena, names);
    for (size_t i = 0; i < keys.count; i++)
        map_add(arena, by_key, keys.items[i], &members.items[i]);
    return keys;
}

/* Pairs the members by name, and namesakes by their order. */
static bool compare_libraries(Comparer *comparer, const Container *a, const Container *b,
                              Error *error)
{
    AUTO(Arena) arena = {0};
    Map in_a = {0};
    Map in_b = {0};
    const Strings first = member_keys(&arena, a->members, &in_a);
    const Strings second = member_keys(&arena, b->members, &in_b);
    bool restamped = false;
    for (size_t i = 0; i < first.count; i++) {
        const ArMember *const own = &a->members.items[i];
        const ArMember *const other = map_get(&in_b, first.items[i]);
        restamped |= other && !bytes_equal(own->stamp, other->stamp);
        if (!compare_member(comparer, (MemberSide){a, own}, (MemberSide){b, other}, error))
            return false;
    }
    for (size_t i = 0; i < second.count; i++)
        if (!map_has(&in_a, second.items[i]) &&
            !compare_member(comparer, (MemberSide){a}, (MemberSide){b, &b->members.items[i]},
                            error))
            return false;

    Remarks *const remarks = &comparer->result->remarks;
    if (order_differs(first, second))
        LIST_ADD(comparer->arena, remarks,
                 (Remark){"the order of the members", "the order of the members changed"});
    if (restamped)
        LIST_ADD(comparer->arena, remarks,
                 (Remark){"a member's header",
                          "a member's time, owner or mode changed; `ar D` leaves those out"});
    return true;
}

static Comparison compare_bytes(Bytes a, Bytes b)
{
    const uint64_t same = common_prefix(a, b);
    return (Comparison){
        .ways = same == a.size && same == b.size ? 0 : DIFFERS_IN_SUBSTANCE,
        .a_size = a.size,
        .b_size = b.size,
        .first_difference = same,
    };
}

bool compare_containers(Arena *arena, const Container *a, const Container *b,
                        Comparison *comparison, Error *error)
{
    *comparison = compare_bytes(a->bytes, b->bytes);
    if (comparison->ways == 0)
        return true;

    Comparer comparer = {arena, comparison};
    comparison->understood = true;
    comparison->ways = 0;
    const bool libraries = a->kind == CONTAINER_ARCHIVE && b->kind == CONTAINER_ARCHIVE;
    if (!(libraries ? compare_libraries : compare_parts)(&comparer, a, b, error))
        return false;
    comparison->ways |= comparison->host_ways;
    if (comparison->ways == 0 || comparison->remarks.count > 0)
        comparison->ways |= DIFFERS_IN_PACKAGING;
    return true;
}

bool compare_files(Arena *arena, const char *path_a, const char *path_b, Comparison *comparison,
                   Error *error)
{
    AUTO(Mapping) first = {0};
    AUTO(Mapping) second = {0};
    if (!file_map(path_a, &first, error) || !file_map(path_b, &second, error))
        return false;
    if (!is_container(first.bytes) || !is_container(second.bytes)) {
        *comparison = compare_bytes(first.bytes, second.bytes);
        return true;
    }
    AUTO(Container) a = {0};
    AUTO(Container) b = {0};
    return container_open(&a, path_a, error) && container_open(&b, path_b, error) &&
           compare_containers(arena, &a, &b, comparison, error);
}
