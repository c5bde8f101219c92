#include "base/folder.h"

#include "base/path.h"
#include "base/text.h"
#include "base/variable.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_dot_entry(const struct dirent *entry)
{
    return string_equal(entry->d_name, ".") || string_equal(entry->d_name, "..");
}

bool folder_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool folder_make(const char *path, Error *error)
{
    if (folder_exists(path))
        return true;
    AUTO(Arena) arena = {0};
    const char *const parent = path_parent(&arena, path);
    if (!string_equal(parent, path) && !folder_make(parent, error))
        return false;
    if (mkdir(path, 0777) != 0 && (errno != EEXIST || !folder_exists(path)))
        return FAIL_ERRNO(error, STATUS_UNABLE, "cannot make the folder %s", path);
    return true;
}

bool folder_list(Arena *arena, const char *path, Strings *names, Error *error)
{
    DIR *const folder = opendir(path);
    if (!folder)
        return FAIL_ERRNO(error, STATUS_UNABLE, "cannot list %s", path);
    *names = (Strings){0};
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
        if (!is_dot_entry(entry))
            LIST_ADD(arena, names, arena_string(arena, entry->d_name));
    closedir(folder);
    strings_sort_unique(names);
    return true;
}

Strings folder_match(Arena *arena, const char *folder, const char *pattern)
{
    Text literal = text_new(arena);
    for (const char *at = folder; *at; at++)
        text_printf(&literal, "%s%c", strchr("*?[\\", *at) ? "\\" : "", *at);

    Strings paths = {0};
    glob_t found = {0};
    if (glob(path_join(arena, literal.data, pattern), GLOB_NOSORT, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            LIST_ADD(arena, &paths, arena_string(arena, found.gl_pathv[i]));
    globfree(&found);
    strings_sort_unique(&paths);
    return paths;
}

/* nftw would give up on a folder that a sandboxed program left without permissions. */
static void clear_at(int parent, const char *name)
{
    const int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *const folder = fd >= 0 ? fdopendir(fd) : NULL;
    if (!folder)
        return;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        if (is_dot_entry(entry) || unlinkat(fd, entry->d_name, 0) == 0 || errno != EISDIR)
            continue;
        fchmodat(fd, entry->d_name, S_IRWXU, 0);
        clear_at(fd, entry->d_name);
        unlinkat(fd, entry->d_name, AT_REMOVEDIR);
    }
    closedir(folder);
}

void folder_clear(const char *path)
{
    clear_at(AT_FDCWD, path);
}

void folder_remove(const char *path)
{
    folder_clear(path);
    rmdir(path);
}

void Scratch_cleanup(Scratch *scratch)
{
    if (scratch->path)
        folder_remove(scratch->path);
    scratch->path = NULL;
    Arena_cleanup(&scratch->arena);
}

bool scratch_open(Scratch *scratch, const char *parent, Error *error)
{
    if (!parent) {
        const char *const chosen = variable_value("TMPDIR");
        parent = chosen ? chosen : "/tmp";
    }
    if (!folder_make(parent, error) || !path_resolve(&scratch->arena, parent, &parent, error))
        return false;
    scratch->path = mkdtemp(arena_printf(&scratch->arena, "%s/.fixture-scratch-XXXXXX", parent));
    return scratch->path || FAIL_ERRNO(error, STATUS_UNABLE, "cannot make a folder in %s", parent);
}
