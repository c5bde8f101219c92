/* A seccomp filter stops each call that takes a path until we have read it. A filter belongs to one
 * thread and its descendants, so a thread of its own takes it on and starts the command. */
#include "sandbox/trace.h"

#include "base/file.h"
#include "base/path.h"
#include "base/rooted.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

typedef struct {
    int number;
    bool takes_folder; /* a descriptor comes before the path */
    bool runs;
} Call;

static const Call calls[] = {
    {SYS_execve, .runs = true},
    {SYS_execveat, true, true},
    {SYS_chdir},
    {SYS_openat, true},
    {SYS_openat2, true},
    {SYS_newfstatat, true},
    {SYS_statx, true},
    {SYS_faccessat, true},
    {SYS_faccessat2, true},
    {SYS_readlinkat, true},
#ifdef SYS_open
    {SYS_open},
    {SYS_stat},
    {SYS_lstat},
    {SYS_access},
    {SYS_readlink},
#endif
};

typedef struct {
    Arena *arena;
    const Process *process;
    Outcome *outcome;
    Error *error;
    sem_t filtered; /* posted once `notifier` is set */
    Fd notifier;
    bool succeeded;
    atomic_bool ended;
} Run;

static Fd listen_to_calls(void)
{
    enum { COUNT = COUNT_OF(calls) };
    struct sock_filter code[COUNT + 3] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        [COUNT + 1] = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        [COUNT + 2] = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
    };
    for (size_t i = 0; i < COUNT; i++)
        code[1 + i] = (struct sock_filter)BPF_JUMP(
            BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)calls[i].number, (uint8_t)(COUNT - i), 0);
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        return -1;
    return (Fd)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER,
                       &(struct sock_fprog){COUNT_OF(code), code});
}

static void *run_filtered(void *context)
{
    Run *const run = context;
    run->notifier = listen_to_calls();
    if (run->notifier < 0)
        error_set_errno(run->error, STATUS_UNABLE,
                        "cannot watch which files a command uses, which takes seccomp's "
                        "notifications of Linux 5.5");
    sem_post(&run->filtered);
    run->succeeded =
        run->notifier >= 0 && process_run(run->arena, run->process, run->outcome, run->error);
    run->ended = true;
    return NULL;
}

/* The path of a stopped call, made absolute, or NULL if it has none. */
static const char *path_of_call(Arena *arena, const struct seccomp_notif *stop, const Call *call)
{
    /* In two parts, since the page after the string's may be unmapped. */
    char path[PATH_MAX + 1] = {0};
    const uintptr_t address = stop->data.args[call->takes_folder];
    const size_t first = PATH_MAX - address % PATH_MAX;
    const struct iovec theirs[] = {{(void *)address, first},
                                   {(void *)(address + first), PATH_MAX - first}};
    if (process_vm_readv((pid_t)stop->pid, &(struct iovec){path, PATH_MAX}, 1, theirs,
                         COUNT_OF(theirs), 0) <= 0 ||
        !*path)
        return NULL;
    if (*path == '/')
        return arena_string(arena, path);

    const int folder = call->takes_folder ? (int)stop->data.args[0] : AT_FDCWD;
    const char *const start = link_target(
        arena, folder == AT_FDCWD ? arena_printf(arena, "/proc/%u/cwd", stop->pid)
                                  : arena_printf(arena, "/proc/%u/fd/%d", stop->pid, folder));
    return start && *start == '/' ? path_join(arena, start, path) : NULL;
}

static void observe(const struct seccomp_notif *stop, const char *bubblewrap, PathListener listener)
{
    AUTO(Arena) arena = {0};
    const Call *call = calls;
    while (call->number != stop->data.nr)
        call++;
    const char *const caller = arena_printf(&arena, "/proc/%u/exe", stop->pid);
    if (file_is_same(caller, "/proc/self/exe") || (file_is_same(caller, bubblewrap) && !call->runs))
        return;
    const char *const path = path_of_call(&arena, stop, call);
    if (path)
        listener.saw(listener.context, path, call->runs);
}

bool trace_run(Arena *arena, const Process *process, PathListener listener, Outcome *outcome,
               Error *error)
{
    enum { PATIENCE_MS = 10 };
    Run run = {arena, process, outcome, error};
    pthread_t thread;
    sem_init(&run.filtered, 0, 0);
    if (pthread_create(&thread, NULL, run_filtered, &run) != 0)
        return FAIL(error, STATUS_UNABLE, "cannot start a thread");
    while (sem_wait(&run.filtered) != 0)
        continue;

    struct pollfd watched = {.fd = run.notifier, .events = POLLIN};
    while (!run.ended) {
        struct seccomp_notif stop = {0};
        if (poll(&watched, 1, PATIENCE_MS) <= 0 || !(watched.revents & POLLIN) ||
            ioctl(run.notifier, SECCOMP_IOCTL_NOTIF_RECV, &stop) != 0)
            continue;
        observe(&stop, process->arguments.items[0], listener);
        ioctl(run.notifier, SECCOMP_IOCTL_NOTIF_SEND,
              &(struct seccomp_notif_resp){stop.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE});
    }
    Fd_cleanup(&run.notifier);
    pthread_join(thread, NULL);
    sem_destroy(&run.filtered);
    return run.succeeded;
}
