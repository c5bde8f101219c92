/* The files by which a toolchain is known. */
#pragma once

#include "base/digest.h"
#include "base/list.h"

typedef enum {
    TOOL_PROGRAM, /* hipcc and its parts, clang, the linkers, the bundler, LLVM's libraries */
    TOOL_DEVICE_LIBRARY, /* bitcode that was linked into device code */
    TOOL_HEADER,
    TOOL_LIBRARY, /* what the host's linker read */
} ToolRole;

/* "program", "device-library", "header" or "library". */
const char *tool_role_name(ToolRole role);

typedef struct {
    /* Relative to the install's root if it lies there, so that the same install at another path
     * has the same names; otherwise, as for all under /usr, absolute. */
    const char *name;
    ToolRole role;
    Content content;
} ToolFile;

/* In byte order of name, without repeats. */
typedef LIST(ToolFile) ToolFiles;

void tool_files_sort(ToolFiles files);
bool tool_files_have(ToolFiles files, const char *name);
/* A copy that borrows nothing. */
ToolFiles tool_files_copy(Arena *arena, ToolFiles files);
