#include "rocm/tool_file.h"

#include <stdlib.h>
#include <string.h>

const char *tool_role_name(ToolRole role)
{
    static const char *const names[] = {[TOOL_PROGRAM] = "program",
                                        [TOOL_DEVICE_LIBRARY] = "device-library",
                                        [TOOL_HEADER] = "header",
                                        [TOOL_LIBRARY] = "library"};
    return names[role];
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const ToolFile *)left)->name, ((const ToolFile *)right)->name);
}

void tool_files_sort(ToolFiles files)
{
    if (files.count > 0)
        qsort(files.items, files.count, sizeof *files.items, by_name);
}

bool tool_files_have(ToolFiles files, const char *name)
{
    const ToolFile wanted = {.name = name};
    return files.count > 0 && bsearch(&wanted, files.items, files.count, sizeof wanted, by_name);
}

ToolFiles tool_files_copy(Arena *arena, ToolFiles files)
{
    ToolFiles copy = {ARENA_NEW(arena, ToolFile, files.count), files.count, files.count};
    for (size_t i = 0; i < files.count; i++) {
        copy.items[i] = files.items[i];
        copy.items[i].name = arena_string(arena, files.items[i].name);
    }
    return copy;
}
