#include "check/lending.h"

#include "base/path.h"
#include "base/text.h"
#include "check/environment.h"

#include <link.h>

static const char lent_folder[] = "/run/lent";

typedef struct {
    const char *soname;
    const char *path;
} Wanted;

static int match_library(struct dl_phdr_info *library, size_t size, void *context)
{
    (void)size;
    Wanted *const wanted = context;
    if (string_equal(path_name(library->dlpi_name), wanted->soname))
        wanted->path = library->dlpi_name;
    return wanted->path != NULL;
}

/* This program links all that the device does. */
static const char *own_library(const char *soname)
{
    Wanted wanted = {soname};
    dl_iterate_phdr(match_library, &wanted);
    return wanted.path;
}

bool lend_device_libraries(Arena *arena, const Linking *device, SandboxCommand *command,
                           Verdict *verdict)
{
    Strings lent = {0};
    /* What a lent library needs in turn shows only once it is there. */
    for (bool more = true; more;) {
        Strings absent = {0};
        if (!linking_absent_libraries(arena, device, command->environment, &absent, verdict))
            return false;
        more = false;
        for (size_t i = 0; i < absent.count; i++) {
            const char *const own = own_library(absent.items[i]);
            if (!own || strings_contain(lent, absent.items[i]))
                continue;
            if (lent.count == 0)
                environment_prepend(arena, &command->environment, "LD_LIBRARY_PATH", lent_folder);
            LIST_ADD(arena, &lent, absent.items[i]);
            LIST_ADD(arena, &command->binds,
                     (Bind){BIND_READ, own, path_join(arena, lent_folder, absent.items[i])});
            more = true;
        }
    }
    return true;
}
