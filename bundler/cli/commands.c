#include "cli/commands.h"

#include "base/text.h"

const Command *const commands[] = {
    &command_init,    &command_keygen,  &command_build,
    &command_lock,    &command_test,    &command_pack,
    &command_sign,    &command_verify,  &command_rebuild,
    &command_import,  &command_capture, &command_list,
    &command_inspect, &command_diff,    &command_exec,
    &command_doctor,  &command_cache,   &command_push,
    &command_pull,    &command_report,  NULL,
};

/* Other tools' words for what we do. By its spelling, "unpack" would lead to "pack". */
static const char *meaning_of(const char *name)
{
    static const char *const meanings[][2] = {
        {"unpack", "verify --into"}, {"extract", "verify --into"},
        {"check", "test"},           {"run", "test"},
        {"validate", "list"},        {"bundle", "pack"},
        {"publish", "push"},         {"download", "pull"},
        {"clean", "cache"},
    };
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (string_equal(name, meanings[i][0]))
            return meanings[i][1];
    return NULL;
}

bool command_find(Arena *arena, const char *name, const Command **command, Error *error)
{
    Strings names = {0};
    for (size_t i = 0; commands[i]; i++) {
        if (string_equal(commands[i]->name, name)) {
            *command = commands[i];
            return true;
        }
        LIST_ADD(arena, &names, commands[i]->name);
    }
    if (name[0] == '-')
        return FAIL(
            error, STATUS_INVALID,
            "a command comes first, and options such as \"%s\" after it; see fixture --help", name);
    const char *const near = meaning_of(name) ? meaning_of(name) : string_nearest(name, names);
    if (near)
        return FAIL(error, STATUS_INVALID, "unknown command \"%s\"; did you mean \"%s\"?", name,
                    near);
    return FAIL(error, STATUS_INVALID, "unknown command \"%s\"; see fixture --help", name);
}
