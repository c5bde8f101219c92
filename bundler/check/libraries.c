#include "check/libraries.h"

#include "base/path.h"
#include "check/environment.h"
#include "codeobj/host.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* A folder of links, since a fixture's own folder may have a colon in its name. */
static const char folder_name[] = "libraries";

/* Of two libraries with one name, the first keeps it. */
static bool add_link(Execution *execution, const char *folder, const char *name,
                     const Fixture *library, Error *error)
{
    if (!name || strchr(name, '/'))
        return true;
    const char *const link = path_join(&execution->arena, folder, name);
    return symlink(execution_file_inside(execution, library->path), link) == 0 || errno == EEXIST ||
           FAIL_ERRNO(error, STATUS_UNABLE, "cannot make %s", link);
}

bool libraries_offer(Execution *execution, Error *error)
{
    Arena *const arena = &execution->arena;
    const Fixtures libraries = fixtures_linked_libraries(arena, execution->check->needs);
    const char *const folder = path_join(arena, execution->stage.side, folder_name);
    if (libraries.count == 0)
        return true;
    if (!folder_make(folder, error))
        return false;
    for (size_t i = 0; i < libraries.count; i++) {
        const Fixture *const library = libraries.items[i];
        HostFacts facts;
        Error ignored = {0}; /* the dynamic linker will say what is wrong with it */
        if (!host_facts_read(arena, execution_file(execution, library->path), HOST_LIBRARIES,
                             &facts, &ignored))
            continue;
        if (!add_link(execution, folder, facts.soname, library, error) ||
            !add_link(execution, folder, path_name(library->path), library, error))
            return false;
    }
    environment_prepend(arena, &execution->command.environment, "LD_LIBRARY_PATH",
                        path_join(arena, execution->stage.side_inside, folder_name));
    return true;
}
