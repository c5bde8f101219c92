/* A record as JSON. */
#include "record/record.h"

#include "base/quote.h"
#include "base/text.h"

#include <sys/stat.h>

static void set_content(json_t *object, Content content)
{
    json_set_count(object, "size", content.size);
    json_set_text(object, "sha256", digest_text(content.digest).hex);
}

static void set_files(json_t *object, const char *key, RecordFiles files)
{
    for (size_t i = 0; i < files.count; i++) {
        json_t *const row = json_add_row(object, key);
        json_set_text(row, "name", files.items[i].name);
        set_content(row, files.items[i].content);
    }
}

static void add_fixture(json_t *json, const RecordFixture *fixture)
{
    json_t *const row = json_add_row(json, "fixtures");
    json_set_text(row, "name", fixture->name);
    json_set_text(row, "kind", fixture->kind);
    json_set_text(row, "path", fixture->path);
    set_content(row, fixture->content);
    json_set_text(row, "mode", fixture->mode & S_IXUSR ? "0755" : "0644");
    json_object_set_new(row, "publish", json_boolean(fixture->publish));
    json_object_set_new(row, "command", json_texts(fixture->command));
    if (record_is_command(fixture))
        json_object_set_new(row, "compiled", json_boolean(fixture->compiled));
    set_files(row, "inputs", fixture->inputs);
    set_files(row, "outside", fixture->outside);
}

/* One line for each file, since there are hundreds. */
static void set_tool_file(Arena *arena, json_t *object, const char *key, const ToolFile *file)
{
    if (!json_object_get(object, key))
        json_object_set_new(object, key, allocated(json_object()));
    json_set_text(json_object_get(object, key), quote_utf8(arena, file->name),
                  digest_text(file->content.digest).hex);
}

/* A file of the toolchain, and the fixtures that read it. */
typedef struct {
    const ToolFile *file;
    Strings users;
} Usage;

typedef struct {
    Strings keys; /* a file's name, then its role and digest */
    Map by_key;
} Usages;

static void note_usage(Arena *arena, Usages *usages, const ToolFile *file, const char *user)
{
    AUTO(Arena) scratch = {0};
    const char *key = arena_printf(&scratch, "%s\n%s\n%s", file->name, tool_role_name(file->role),
                                   digest_text(file->content.digest).hex);
    Usage *usage = map_get(&usages->by_key, key);
    if (!usage) {
        key = arena_string(arena, key);
        usage = ARENA_NEW(arena, Usage, 1);
        usage->file = file;
        map_add(arena, &usages->by_key, key, usage);
        LIST_ADD(arena, &usages->keys, key);
    }
    LIST_ADD(arena, &usage->users, user);
}

static Usages usages_of(Arena *arena, const Record *record)
{
    Usages usages = {0};
    for (size_t i = 0; i < record->fixtures.count; i++) {
        const RecordFixture *const fixture = record->fixtures.items[i];
        for (size_t part = 0; part < fixture->used.count; part++)
            for (size_t file = 0; file < fixture->used.items[part].count; file++)
                note_usage(arena, &usages, &fixture->used.items[part].items[file], fixture->name);
    }
    strings_sort_unique(&usages.keys);
    return usages;
}

/* Each file is written once, in a group with all that the very same fixtures read. */
static void set_used(Arena *arena, json_t *toolchain, const Record *record)
{
    const Usages usages = usages_of(arena, record);
    Map groups = {0};
    for (size_t i = 0; i < usages.keys.count; i++) {
        const Usage *const usage = map_get(&usages.by_key, usages.keys.items[i]);
        const char *const users = strings_join(arena, usage->users, "\n");
        json_t *group = map_get(&groups, users);
        if (!group) {
            group = json_add_row(toolchain, "used");
            json_object_set_new(group, "by", json_texts(usage->users));
            map_add(arena, &groups, users, group);
        }
        set_tool_file(arena, group, tool_role_name(usage->file->role), usage->file);
    }
}

static json_t *toolchain_to_json(const Record *record)
{
    AUTO(Arena) arena = {0};
    const RecordToolchain *const toolchain = &record->toolchain;
    json_t *const json = allocated(json_object());
    json_set_text(json, "image", toolchain->image);
    json_set_text(json, "location", toolchain->location);
    json_set_text(json, "hip", toolchain->hip_version);
    json_set_text(json, "clang", toolchain->clang_version);
    for (size_t i = 0; i < toolchain->programs.count; i++)
        set_tool_file(&arena, json, "programs", &toolchain->programs.items[i]);
    set_used(&arena, json, record);
    return json;
}

json_t *record_to_json(const Record *record)
{
    json_t *const json = allocated(json_object());
    json_set_count(json, "format", RECORD_FORMAT);
    json_set_text(json, "name", record->name);
    json_set_text(json, "manifest", record->manifest);
    json_set_text(json, "mount", record->mount);
    json_set_text(json, "target", record->target);
    json_object_set_new(json, "retargeted", json_boolean(record->retargeted));
    json_object_set_new(json, "isolated", json_boolean(record->isolated));
    json_object_set_new(json, "fixtures", allocated(json_array()));
    for (size_t i = 0; i < record->fixtures.count; i++)
        add_fixture(json, record->fixtures.items[i]);
    if (record->toolchain.location || record->toolchain.image)
        json_object_set_new(json, "toolchain", toolchain_to_json(record));
    return json;
}
