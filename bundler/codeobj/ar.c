#include "codeobj/ar.h"

#include "base/text.h"

#include <ar.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/param.h>

enum { MOST_MEMBERS = 256 * 1024, NAME_WIDTH = 16, STAMP_WIDTH = 32, LENGTH_WIDTH = 10 };

bool is_static_library(Bytes bytes)
{
    return bytes_start_with(bytes, ARMAG);
}

static const char *text_of(Arena *arena, Bytes field)
{
    while (field.size > 0 && field.data[field.size - 1] == ' ')
        field.size--;
    return arena_copy(arena, field.data, field.size);
}

static const char *without_slash(Arena *arena, const char *name)
{
    return arena_copy(arena, name, strlen(name) - string_ends_with(name, "/"));
}

/* A long name is "/OFFSET" in the table of names, or "#1/SIZE" before the member's contents. */
static bool take_name(Arena *arena, const char *field, Bytes long_names, ArMember *member)
{
    uint64_t number = 0;
    Bytes name = {0};
    if (string_take(&field, "#1/")) {
        if (!string_to_u64(field, &number) || number > PATH_MAX ||
            !bytes_slice(member->bytes, 0, number, &name))
            return false;
        member->name = arena_copy(arena, name.data, name.size);
        member->bytes = (Bytes){name.data + number, member->bytes.size - number};
        return true;
    }
    if (string_take(&field, "/")) {
        if (!string_to_u64(field, &number) || number >= long_names.size)
            return false;
        name = (Bytes){long_names.data + number, MIN(long_names.size - number, (uint64_t)PATH_MAX)};
        const uint8_t *const end = memchr(name.data, '\n', name.size);
        if (!end)
            return false;
        field = arena_copy(arena, name.data, (size_t)(end - name.data));
    }
    member->name = without_slash(arena, field);
    return true;
}

static bool damaged(uint64_t offset, Error *error)
{
    return FAIL(error, STATUS_INVALID,
                "the static library is cut short or damaged in the member at byte %" PRIu64
                "; copy or download it again",
                offset);
}

bool ar_members(Arena *arena, Bytes bytes, ArMembers *members, Error *error)
{
    Bytes long_names = {0};
    *members = (ArMembers){0};
    for (Cursor cursor = {bytes, SARMAG}; cursor.offset < bytes.size;
         cursor.offset += cursor.offset % 2) {
        AUTO(Arena) scratch = {0};
        const uint64_t start = cursor.offset;
        const char *const name = text_of(&scratch, cursor_bytes(&cursor, NAME_WIDTH));
        ArMember member = {.stamp = cursor_bytes(&cursor, STAMP_WIDTH)};
        uint64_t size = 0;
        if (!string_to_u64(text_of(&scratch, cursor_bytes(&cursor, LENGTH_WIDTH)), &size) ||
            !bytes_start_with(cursor_bytes(&cursor, strlen(ARFMAG)), ARFMAG))
            return damaged(start, error);
        member.bytes = cursor_bytes(&cursor, size);
        if (cursor.overrun)
            return damaged(start, error);

        if (string_equal(name, "//"))
            long_names = member.bytes;
        if (string_equal(name, "//") || string_equal(name, "/") || string_equal(name, "/SYM64/"))
            continue;
        if (!take_name(arena, name, long_names, &member))
            return damaged(start, error);
        if (members->count == MOST_MEMBERS)
            return FAIL(error, STATUS_INVALID, "it has more members than the limit of %d",
                        MOST_MEMBERS);
        if (!string_starts_with(member.name, "__.SYMDEF"))
            LIST_ADD(arena, members, member);
    }
    return true;
}
