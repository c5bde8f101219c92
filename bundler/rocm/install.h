/* A ROCm install: where it is, and what a sandbox must show of it. Finding one runs nothing. */
#pragma once

#include "sandbox/sandbox.h"

typedef enum {
    INSTALL_CLASSIC, /* one folder, such as /opt/rocm */
    INSTALL_DEBIAN,  /* a distribution's packages under /usr */
    INSTALL_WHEELS,  /* _rocm_sdk_* packages in a Python environment */
} InstallLayout;

/* Every path is absolute and its system's, and lives in the arena given to install_find. */
typedef struct {
    const System *system; /* borrowed */
    InstallLayout layout;
    const char *root;     /* links resolved; for wheels, the environment */
    const char *location; /* where commands see the root: the same, unless install_show_at */
    const char *found_by; /* "--rocm", "ROCM_PATH", "ROCM_HOME", "/opt/rocm", "PATH" or "/usr" */
    const char *hipcc;    /* NULL if it holds libraries alone */
    Strings prefixes;     /* the folders that hold bin, include and lib: the root, or each wheel */
    Strings library_folders;
} Install;

/* Tries `named` (--rocm; may be NULL), ROCM_PATH, ROCM_HOME, /opt/rocm, the hipcc on PATH, and
 * libraries without a hipcc. A root that was named and is wrong is STATUS_UNABLE, and so is
 * finding none. Call it only when something needs ROCm. */
MUST_CHECK bool install_find(Arena *arena, const char *named, Install *install, Error *error);
/* The same in a system that may be an image, by that system's own folders and variables. */
MUST_CHECK bool install_find_in(Arena *arena, const System *system, const char *named,
                                Install *install, Error *error);

/* The same for a command, which may need no ROCm: where none is named and none is found, it gives
 * an empty one under /usr, without a `found_by`. */
MUST_CHECK bool install_find_if_any(Arena *arena, const System *system, const char *named,
                                    Install *install, Error *error);

const char *install_layout_name(InstallLayout layout);

/* Where we find the file that `{rocm: name}` means. It may not leave the install, by ".." or by a
 * link (STATUS_INVALID), and must exist (STATUS_UNABLE). "lib/x" is also sought in each library
 * folder.
 */
MUST_CHECK bool install_file(Arena *arena, const Install *install, const char *name,
                             const char **path, Error *error);

/* The path of a shared library, such as "libamdhip64" or "libamd_comgr", or NULL. */
const char *install_library(Arena *arena, const Install *install, const char *stem);

/* Adds the binds and the variables with which a program runs on the install's real HIP runtime.
 * It adds LD_LIBRARY_PATH where one is needed, after any that `command` has already. */
void install_prepare_run(Arena *arena, const Install *install, SandboxCommand *command);

/* Makes compilers see the install at a recorded location, since that path gets into their output.
 * False, with nothing changed, if that cannot be: one of the two is a system folder. It takes a
 * sandbox, so do not call it under --no-sandbox. It borrows `location`. */
MUST_CHECK bool install_show_at(Install *install, const char *location);

/* The folders and files of its system that the install is made of, but for the system's own. */
Strings install_parts(Arena *arena, const Install *install);
/* The binds that show the install at its location. */
Binds install_binds(Arena *arena, const Install *install);
/* The path at which commands see one of ours, and the reverse. */
const char *install_path_inside(Arena *arena, const Install *install, const char *path);
const char *install_path_outside(Arena *arena, const Install *install, const char *path);
