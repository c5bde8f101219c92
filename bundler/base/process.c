#include "base/process.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    Fd read_end;
    Fd write_end;
} Pipe;

static void Pipe_cleanup(Pipe *pipe)
{
    Fd_cleanup(&pipe->read_end);
    Fd_cleanup(&pipe->write_end);
}

static bool pipe_open(Pipe *pipe, Error *error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return FAIL_ERRNO(error, STATUS_UNABLE, "cannot make a pipe");
    *pipe = (Pipe){ends[0], ends[1]};
    return true;
}

typedef struct {
    const Process *process;
    pid_t id;
    Fd input;
    Pipe out;
    Pipe err;
    Pipe start; /* carries errno if the program could not be started */
} Child;

static void Child_cleanup(Child *child)
{
    Fd_cleanup(&child->input);
    Pipe_cleanup(&child->out);
    Pipe_cleanup(&child->err);
    Pipe_cleanup(&child->start);
}

static char *const *null_terminated(Arena *arena, Strings strings)
{
    char **const array = ARENA_NEW(arena, char *, strings.count + 1);
    for (size_t i = 0; i < strings.count; i++)
        array[i] = arena_string(arena, strings.items[i]);
    return array;
}

/* A file in memory, so that a program which reads none of it cannot hold us up. */
static bool input_open(Bytes bytes, Fd *input, Error *error)
{
    *input = bytes.size > 0 ? memfd_create("input", MFD_CLOEXEC)
                            : open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (*input < 0 ||
        (bytes.size > 0 && pwrite(*input, bytes.data, bytes.size, 0) != (ssize_t)bytes.size))
        return FAIL_ERRNO(error, STATUS_UNABLE, "cannot prepare a program's input");
    return true;
}

static bool detach(const Child *child)
{
    umask(022);
    if (setsid() < 0 || dup2(child->input, STDIN_FILENO) < 0 ||
        dup2(child->out.write_end, STDOUT_FILENO) < 0 ||
        dup2(child->err.write_end, STDERR_FILENO) < 0)
        return false;
    /* Our own descriptors close on exec anyway; this is for those that our caller left open. */
    close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
    const Fd handed = child->process->handed;
    return (handed == 0 || fcntl(handed, F_SETFD, 0) == 0) &&
           setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0;
}

/* Runs between fork and exec in a program with threads, so it may not allocate. */
static bool prepare(const Child *child)
{
    const Process *const process = child->process;
    struct rlimit memory = {0};
    getrlimit(RLIMIT_DATA, &memory);
    if (process->limits.memory > 0)
        memory.rlim_cur = memory.rlim_max = MIN(memory.rlim_cur, process->limits.memory);

    sigset_t none;
    sigemptyset(&none);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    return prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && (process->attached || detach(child)) &&
           (!process->folder || chdir(process->folder) == 0) &&
           setrlimit(RLIMIT_DATA, &memory) == 0 && sigprocmask(SIG_SETMASK, &none, NULL) == 0;
}

static bool start(Child *child, Outcome *outcome, Error *error)
{
    AUTO(Arena) arena = {0};
    const char *const name = child->process->arguments.items[0];
    const char *const program = strchr(name, '/') ? name : path_find_program(&arena, name);
    if (!program)
        return FAIL(error, STATUS_UNABLE, "cannot run %s: it is not on PATH", name);
    char *const *const arguments = null_terminated(&arena, child->process->arguments);
    char *const *const environment = null_terminated(&arena, child->process->environment);
    if (!input_open(child->process->input, &child->input, error) ||
        !pipe_open(&child->out, error) || !pipe_open(&child->err, error) ||
        !pipe_open(&child->start, error))
        return false;

    child->id = fork();
    if (child->id < 0)
        return FAIL_ERRNO(error, STATUS_UNABLE, "cannot start %s", name);
    if (child->id == 0) {
        if (prepare(child))
            execve(program, arguments, environment);
        const int cause = errno;
        _exit(write(child->start.write_end, &cause, sizeof cause) < 0);
    }

    Fd_cleanup(&child->out.write_end);
    Fd_cleanup(&child->err.write_end);
    Fd_cleanup(&child->start.write_end);
    int cause = 0;
    if (read(child->start.read_end, &cause, sizeof cause) <= 0)
        return true;
    waitpid(child->id, NULL, 0);
    errno = outcome->start_errno = cause;
    return FAIL_ERRNO(error, STATUS_UNABLE, "cannot run %s", name);
}

/* One of the child's two streams, and what is kept of it. */
typedef struct {
    struct pollfd *pipe;
    Text kept;
    uint64_t limit;
    bool truncated;
} Capture;

/* Returns how much it read, and stops watching the pipe at its end. */
static size_t capture_piece(Capture *capture)
{
    char piece[65536];
    const ssize_t count = read(capture->pipe->fd, piece, sizeof piece);
    if (count <= 0) {
        capture->pipe->fd = -1;
        return 0;
    }
    const size_t taken = MIN((size_t)count, capture->limit - capture->kept.length);
    capture->truncated |= taken < (size_t)count;
    text_add_bytes(&capture->kept, piece, taken);
    return (size_t)count;
}

/* Takes what the pipe holds now, which may be many pieces. A process that the child left behind
 * may write for ever, so the pipe's end is not waited for. */
static Bytes capture_rest(Capture *capture)
{
    int held = 0;
    ioctl(capture->pipe->fd, FIONREAD, &held);
    for (size_t done = 0; done < (size_t)held && capture->pipe->fd >= 0;)
        done += capture_piece(capture);
    return (Bytes){(const uint8_t *)capture->kept.data, capture->kept.length};
}

static bool has_exited(pid_t id)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)id, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

/* Returns when the child has exited, its time is up or we are interrupted. */
static void watch(Arena *arena, const Child *child, Outcome *outcome)
{
    enum { OUT, ERR, EXIT, INTERRUPT, WATCHED, TICK_MS = 50 };
    const Limits limits = child->process->limits;
    const uint64_t output_limit = limits.output > 0 ? limits.output : PROCESS_DEFAULT_OUTPUT;
    const double began = clock_seconds();

    /* These two only spare us the wait for the next tick, so they may be missing. */
    AUTO(Fd) exit_event = (Fd)syscall(SYS_pidfd_open, child->id, 0);
    AUTO(Fd) interrupt_event = interrupt_open();
    struct pollfd watched[WATCHED] = {
        [OUT] = {.fd = child->out.read_end, .events = POLLIN},
        [ERR] = {.fd = child->err.read_end, .events = POLLIN},
        [EXIT] = {.fd = exit_event, .events = POLLIN},
        [INTERRUPT] = {.fd = interrupt_event, .events = POLLIN},
    };
    Capture out = {&watched[OUT], text_new(arena), output_limit};
    Capture err = {&watched[ERR], text_new(arena), output_limit};
    while (!has_exited(child->id) && !interrupt_is_pending()) {
        outcome->timed_out = limits.seconds > 0 && clock_seconds() - began > limits.seconds;
        if (outcome->timed_out)
            break;
        poll(watched, WATCHED, TICK_MS);
        if (watched[OUT].revents)
            capture_piece(&out);
        if (watched[ERR].revents)
            capture_piece(&err);
    }
    outcome->out = capture_rest(&out);
    outcome->err = capture_rest(&err);
    outcome->truncated = out.truncated || err.truncated;
}

bool process_run(Arena *arena, const Process *process, Outcome *outcome, Error *error)
{
    AUTO(Child) child = {
        .process = process, .input = -1, .out = {-1, -1}, .err = {-1, -1}, .start = {-1, -1}};
    *outcome = (Outcome){0};
    if (!interrupt_check(error) || !start(&child, outcome, error))
        return false;
    watch(arena, &child, outcome);

    /* The child is not reaped yet, so its id cannot have gone to another process. */
    kill(process->attached ? child.id : -child.id, SIGKILL);
    int status = 0;
    if (waitpid(child.id, &status, 0) < 0)
        return FAIL_ERRNO(error, STATUS_UNABLE, "cannot wait for %s", process->arguments.items[0]);
    outcome->exit_code = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    return interrupt_check(error);
}

Strings process_environment(Arena *arena)
{
    Strings environment = {0};
    for (char *const *entry = environ; *entry; entry++)
        LIST_ADD(arena, &environment, *entry);
    return environment;
}
