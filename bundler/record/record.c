#include "record/record.h"

#include "base/bom.h"
#include "base/draft.h"
#include "base/text.h"

/* A record of 10,000 fixtures takes about a tenth of this. */
enum { RECORD_SIZE_LIMIT = 64 * 1000 * 1000 };

bool record_is_command(const RecordFixture *fixture)
{
    return string_equal(fixture->kind, "command");
}

bool record_add(Arena *arena, Record *record, RecordFixture *fixture)
{
    if (!map_add(arena, &record->by_name, fixture->name, fixture))
        return false;
    LIST_ADD(arena, &record->fixtures, fixture);
    return true;
}

const RecordFixture *record_find(const Record *record, const char *name)
{
    return map_get(&record->by_name, name);
}

Map record_paths(Arena *arena, const Record *record)
{
    Map paths = {0};
    for (size_t i = 0; i < record->fixtures.count; i++)
        map_add(arena, &paths, record->fixtures.items[i]->path, record->fixtures.items[i]);
    return paths;
}

ToolFiles record_used(Arena *arena, const RecordFixture *fixture)
{
    ToolFiles all = {0};
    for (size_t part = 0; part < fixture->used.count; part++)
        for (size_t i = 0; i < fixture->used.items[part].count; i++)
            LIST_ADD(arena, &all, fixture->used.items[part].items[i]);
    tool_files_sort(all);
    return all;
}

bool record_parse(Arena *arena, Bytes text, const char *name, Record *record, Error *error)
{
    AUTO(Json) json = NULL;
    return json_parse(text, name, &json, error) &&
           (record_from_json(arena, json, record, error) || FAIL_WITHIN(error, "%s", name));
}

const char *record_format(Arena *arena, const Record *record)
{
    AUTO(Arena) scratch = {0};
    AUTO(Json) json = record_to_json(record);
    return arena_printf(arena, "%s\n", json_format(&scratch, json, JSON_INDENT(2)));
}

bool record_read(Arena *arena, const char *path, Record *record, Error *error)
{
    AUTO(Arena) scratch = {0};
    Bytes text = {0};
    if (!file_read(&scratch, path, RECORD_SIZE_LIMIT, &text, error))
        return false;
    if (record_parse(arena, bytes_without_bom(text), path, record, error))
        return true;
    return error->status == STATUS_INVALID &&
           FAIL(error, STATUS_INVALID, "%s; restore the lock, or write it anew with `fixture lock`",
                error->message);
}

bool record_write(const Record *record, const char *path, Error *error)
{
    AUTO(Arena) arena = {0};
    return file_write(path, bytes_of_string(record_format(&arena, record)), MODE_OUTPUT, error);
}
