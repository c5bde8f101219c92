#include "codeobj/comgr_api.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/interrupt.h"
#include "base/symbols.h"
#include "base/text.h"
#include "codeobj/comgr.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define FUNCTION(name) {"amd_comgr_" #name, offsetof(ComgrApi, name)}

static const Symbol functions[] = {
    FUNCTION(get_version),
    FUNCTION(get_isa_count),
    FUNCTION(get_isa_name),
    FUNCTION(create_data),
    FUNCTION(set_data),
    FUNCTION(get_data_metadata),
    FUNCTION(get_metadata_kind),
    FUNCTION(get_metadata_string),
    FUNCTION(iterate_map_metadata),
    FUNCTION(get_metadata_list_size),
    FUNCTION(index_list_metadata),
    FUNCTION(create_disassembly_info),
    FUNCTION(disassemble_instruction),
};

static bool load(Arena *arena, Strings folders, void **library, Error *error)
{
    static const char *const sonames[] = {"libamd_comgr.so.3", "libamd_comgr.so.2"};
    for (size_t i = 0; i < folders.count; i++) {
        const Strings found = folder_match(arena, folders.items[i], "libamd_comgr.so*");
        if (found.count == 0)
            continue;
        *library = dlopen(found.items[0], RTLD_LAZY | RTLD_LOCAL);
        return *library || FAIL(error, STATUS_UNABLE,
                                "amd_comgr cannot be loaded: %s; mend that install, or name "
                                "another with --rocm",
                                dlerror());
    }
    for (size_t i = 0; i < COUNT_OF(sonames) && !*library; i++)
        *library = dlopen(sonames[i], RTLD_LAZY | RTLD_LOCAL);
    return *library || FAIL(error, STATUS_UNABLE,
                            "amd_comgr was not found; install it (libamd-comgr2 on Debian), or "
                            "name a ROCm install with --rocm");
}

static Strings known_processors(Arena *arena, const ComgrApi *api)
{
    Strings names = {0};
    size_t count = 0;
    api->get_isa_count(&count);
    for (size_t i = 0; i < count; i++) {
        const char *isa = NULL;
        Target target;
        if (api->get_isa_name(i, &isa) == COMGR_SUCCESS && target_parse_isa(isa, &target))
            LIST_ADD(arena, &names, arena_string(arena, target.processor));
    }
    return names;
}

bool comgr_open(Arena *arena, Strings folders, Comgr *comgr, Error *error)
{
    void *library = NULL;
    struct link_map *loaded = NULL;
    if (!load(arena, folders, &library, error))
        return false;
    const char *const path =
        dlinfo(library, RTLD_DI_LINKMAP, (void *)&loaded) == 0 ? loaded->l_name : "amd_comgr";

    ComgrApi *const api = ARENA_NEW(arena, ComgrApi, 1);
    const char *const lacking = symbols_bind(library, functions, COUNT_OF(functions), api);
    if (lacking)
        return FAIL(error, STATUS_UNABLE,
                    "%s is too old: it lacks %s; name a newer ROCm install with --rocm", path,
                    lacking);
    size_t major = 0;
    size_t minor = 0;
    api->get_version(&major, &minor);
    *comgr = (Comgr){api, arena_string(arena, path), arena_printf(arena, "%zu.%zu", major, minor),
                     known_processors(arena, api)};
    return true;
}

static _Noreturn void work_as_child(const ComgrApi *api, ComgrJob *job, const void *context, Fd fd)
{
    enum { MOST_SECONDS = 300 };
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){MOST_SECONDS, MOST_SECONDS});

    /* LLVM's last words may quote the file, unescaped. */
    const Fd nowhere = open("/dev/null", O_WRONLY);
    if (nowhere >= 0) {
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
    }
    FILE *const answer = fdopen(fd, "w");
    _exit(answer && job(api, context, answer) && fclose(answer) == 0 ? 0 : 1);
}

bool comgr_run(Arena *arena, const Comgr *comgr, const char *doing, ComgrJob *job,
               const void *context, Bytes *answer, Error *error)
{
    AUTO(Fd) fd = memfd_create("amd_comgr", MFD_CLOEXEC);
    const pid_t child = fd < 0 ? -1 : fork();
    if (child == 0)
        work_as_child(comgr->api, job, context, fd);
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        return FAIL_ERRNO(error, STATUS_UNABLE, "cannot start a process for amd_comgr");
    if (!interrupt_check(error))
        return false;
    if (status != 0)
        return FAIL(error, STATUS_UNABLE, "amd_comgr %s (%s) could not %s%s", comgr->version,
                    comgr->path, doing, WIFSIGNALED(status) ? ": it crashed" : "");

    const size_t size = (size_t)lseek(fd, 0, SEEK_END);
    uint8_t *const data = ARENA_NEW(arena, uint8_t, size + 1);
    size_t got = 0;
    lseek(fd, 0, SEEK_SET);
    if (!fd_read(fd, "amd_comgr's answer", data, size, &got, error))
        return false;
    *answer = (Bytes){data, got};
    return true;
}
