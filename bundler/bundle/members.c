#include "bundle/members.h"

#include "base/path.h"
#include "base/text.h"
#include "bundle/bounds.h"
#include "manifest/manifest.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

static int compare_members(const void *a, const void *b)
{
    return strcmp(((const Member *)a)->path, ((const Member *)b)->path);
}

void members_sort(Members *members)
{
    qsort(members->items + 1, members->count - 1, sizeof(Member), compare_members);
}

Bytes members_sums(Arena *arena, Members members)
{
    Text text = text_new(arena);
    for (size_t i = 1; i < members.count; i++)
        text_printf(&text, "%s  %s\n", digest_text(members.items[i].content.digest).hex,
                    members.items[i].path);
    return bytes_of_string(text.data);
}

const Member *members_find(Members members, const char *path)
{
    if (string_equal(path, BUNDLE_SUMS_NAME))
        return &members.items[0];
    return bsearch(&(Member){.path = path}, members.items + 1, members.count - 1, sizeof(Member),
                   compare_members);
}

uint64_t members_size(Members members)
{
    uint64_t size = 0;
    for (size_t i = 0; i < members.count; i++)
        if (__builtin_add_overflow(size, members.items[i].content.size, &size))
            return UINT64_MAX;
    return size;
}

static bool check_path(const char *path, Error *error)
{
    if (!path_is_plain(path))
        return FAIL(error, STATUS_INVALID,
                    "the path \"%.200s\" is unsafe: it must be relative, with no \".\" or \"..\"",
                    path);
    size_t depth = 1;
    const char *component = path;
    for (const char *at = path; *at; at++) {
        if ((unsigned char)*at < ' ' || *at == '\x7f')
            return FAIL(error, STATUS_INVALID,
                        "the path \"%.200s\" is unsafe: it has a control character", path);
        if (*at == '/') {
            component = at + 1;
            depth++;
        }
        if (at - path >= BUNDLE_PATH_LIMIT || at - component >= NAME_MAX ||
            depth > BUNDLE_DEPTH_LIMIT)
            return FAIL(error, STATUS_INVALID,
                        "the path \"%.200s\" is past the limit of %d bytes, %d levels or %d bytes "
                        "in one name",
                        path, BUNDLE_PATH_LIMIT, BUNDLE_DEPTH_LIMIT, NAME_MAX);
    }
    return true;
}

static int compare_paths(const void *a, const void *b)
{
    return path_compare(*(const char *const *)a, *(const char *const *)b);
}

/* Every file of the tree needs a place of its own, an unpublished one too. */
static bool check_paths(Members members, const Record *record, Error *error)
{
    AUTO(Arena) arena = {0};
    Strings paths = {0};
    LIST_ADD(&arena, &paths, BUNDLE_INDEX_NAME);
    for (size_t i = 0; i < members.count; i++)
        LIST_ADD(&arena, &paths, members.items[i].path);
    for (size_t i = 0; i < record->fixtures.count; i++)
        if (!record->fixtures.items[i]->publish)
            LIST_ADD(&arena, &paths, record->fixtures.items[i]->path);

    for (size_t i = 0; i < paths.count; i++)
        if (!check_path(paths.items[i], error))
            return false;
    qsort((void *)paths.items, paths.count, sizeof *paths.items, compare_paths);
    for (size_t i = 1; i < paths.count; i++)
        if (path_is_within(paths.items[i], paths.items[i - 1]))
            return FAIL(error, STATUS_INVALID,
                        "%s would collide with the bundle's %s; each needs a path of its own",
                        paths.items[i], paths.items[i - 1]);
    return true;
}

static bool has_content(const Member *member, Content content)
{
    return member && member->content.size == content.size &&
           digest_equal(member->content.digest, content.digest);
}

static bool check_against_record(Members members, const Record *record, Error *error)
{
    const Member *const manifest = members_find(members, record->manifest);
    if (!manifest)
        return FAIL(error, STATUS_INVALID, "the manifest %s is no member", record->manifest);
    if (manifest->content.size > MANIFEST_SIZE_LIMIT)
        return FAIL(error, STATUS_INVALID, "the manifest %s is past the limit of %d bytes",
                    record->manifest, MANIFEST_SIZE_LIMIT);

    for (size_t i = 0; i < record->fixtures.count; i++) {
        const RecordFixture *const fixture = record->fixtures.items[i];
        const Member *const member = members_find(members, fixture->path);
        if (fixture->publish &&
            (!has_content(member, fixture->content) || member->mode != fixture->mode))
            return FAIL(error, STATUS_INVALID, "the fixture %s is not the member at %s",
                        fixture->name, fixture->path);
        for (size_t j = 0; j < fixture->inputs.count; j++) {
            const RecordFile *const input = &fixture->inputs.items[j];
            const Member *const carried = members_find(members, input->name);
            if (carried && !has_content(carried, input->content))
                return FAIL(error, STATUS_INVALID, "%s has changed since %s was built from it",
                            input->name, fixture->name);
        }
    }
    return true;
}

bool members_check(Members members, const Record *record, Error *error)
{
    if (members.count > BUNDLE_MEMBER_LIMIT)
        return FAIL(error, STATUS_INVALID, "%zu members are past the limit of %d", members.count,
                    BUNDLE_MEMBER_LIMIT);
    if (members_size(members) > BUNDLE_SIZE_LIMIT)
        return FAIL(error, STATUS_INVALID, "the members are past the limit of 1 TB in all");
    if (members.count == 0 || !string_equal(members.items[0].path, BUNDLE_SUMS_NAME))
        return FAIL(error, STATUS_INVALID, "%s is not the first subject", BUNDLE_SUMS_NAME);
    if (!check_paths(members, record, error))
        return false;
    for (size_t i = 2; i < members.count; i++)
        if (compare_members(&members.items[i - 1], &members.items[i]) > 0)
            return FAIL(error, STATUS_INVALID, "%s is out of order", members.items[i].path);

    AUTO(Arena) arena = {0};
    const Bytes sums = members_sums(&arena, members);
    if (!has_content(&members.items[0], (Content){digest_of(sums), sums.size}))
        return FAIL(error, STATUS_INVALID, "%s does not list the other members", BUNDLE_SUMS_NAME);
    return check_against_record(members, record, error);
}
