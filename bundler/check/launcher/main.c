/* Launches kernels for the `launch` and `gemm` checks, inside their sandbox. check/plan.h has the
 * contract. Nothing is freed on the device, since the process ends with its work. */
#include "base/draft.h"
#include "base/path.h"
#include "check/launcher/hip.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

/* Outputs come back in pieces, so that a large one needs no second copy in memory. */
enum { PIECE_SIZE = 1024 * 1024 };

typedef struct {
    Arena arena;
    const char *folder;
    Mapping plan_file;
    Plan plan;
    Fd progress;
    uint8_t *piece;
    bool saved; /* the outputs of a step that differs */

    Hip hip;
    void *module;
    void **memory; /* of each buffer, on the device */
    LauncherStatus failure;
} Launcher;

static void Launcher_cleanup(Launcher *launcher)
{
    Fd_cleanup(&launcher->progress);
    Mapping_cleanup(&launcher->plan_file);
    Arena_cleanup(&launcher->arena);
}

static bool succeeded(Launcher *launcher, int code, const char *work, LauncherStatus otherwise,
                      Error *error)
{
    if (code == 0)
        return true;
    launcher->failure = hip_status(code, otherwise);
    return FAIL(error, STATUS_UNABLE, "the HIP runtime cannot %s: %s (%d)", work,
                launcher->hip.hipGetErrorName(code), code);
}

static bool find_device(Launcher *launcher, Error *error)
{
    enum { HIP_NO_DEVICE = 100 };
    int count = 0;
    const int code = launcher->hip.hipGetDeviceCount(&count);
    return succeeded(launcher, code == 0 && count == 0 ? HIP_NO_DEVICE : code, "find a device",
                     LAUNCHER_NO_DEVICE, error);
}

static bool fill_buffer(Launcher *launcher, size_t index, Error *error)
{
    const PlanBuffer *const buffer = &launcher->plan.buffers.items[index];
    void *const memory = launcher->memory[index];
    AUTO(Mapping) file = {0};
    if (buffer->size == 0)
        return true;
    if (buffer->file && !file_map(buffer->file, &file, error))
        return false;
    if (buffer->file && file.bytes.size != buffer->size)
        return FAIL(error, STATUS_UNABLE, "%s changed while the check ran", buffer->file);
    const int code =
        buffer->file ? launcher->hip.hipMemcpy(memory, file.bytes.data, buffer->size, HIP_TO_DEVICE)
                     : launcher->hip.hipMemset(memory, buffer->filler, buffer->size);
    return succeeded(launcher, code, "fill a buffer", LAUNCHER_HOST, error);
}

static bool make_buffers(Launcher *launcher, Error *error)
{
    launcher->memory = ARENA_NEW(&launcher->arena, void *, launcher->plan.buffers.count);
    launcher->piece = ARENA_NEW(&launcher->arena, uint8_t, PIECE_SIZE);
    for (size_t i = 0; i < launcher->plan.buffers.count; i++) {
        const PlanBuffer *const buffer = &launcher->plan.buffers.items[i];
        const char *const work = arena_printf(
            &launcher->arena, "allocate %" PRIu64 " bytes (see --memory-limit)", buffer->size);
        if (!succeeded(launcher, launcher->hip.hipMalloc(&launcher->memory[i], buffer->size), work,
                       LAUNCHER_HOST, error) ||
            (!buffer->output && !fill_buffer(launcher, i, error)))
            return false;
    }
    return true;
}

static bool read_buffer(Launcher *launcher, size_t index, Sink sink, Error *error)
{
    const uint64_t size = launcher->plan.buffers.items[index].size;
    const uint8_t *const memory = launcher->memory[index];
    for (uint64_t done = 0; done < size; done += PIECE_SIZE) {
        const Bytes piece = {launcher->piece, MIN(size - done, (uint64_t)PIECE_SIZE)};
        const int code =
            launcher->hip.hipMemcpy(launcher->piece, memory + done, piece.size, HIP_TO_HOST);
        if (!succeeded(launcher, code, "read a buffer", LAUNCHER_FAULT, error) ||
            !sink.write(sink.context, piece, error))
            return false;
    }
    return true;
}

typedef struct {
    Cursor expected;
    bool differs;
} Comparison;

static bool compare_piece(void *context, Bytes piece, Error *error)
{
    (void)error;
    Comparison *const comparison = context;
    comparison->differs |= !bytes_equal(piece, cursor_bytes(&comparison->expected, piece.size));
    return true;
}

static bool compare_output(Launcher *launcher, size_t index, bool *differs, Error *error)
{
    const char *const path = launcher->plan.buffers.items[index].expected;
    AUTO(Mapping) expected = {0};
    if (path && !file_map(path, &expected, error))
        return false;
    Comparison comparison = {.expected = {.bytes = expected.bytes}, .differs = !path};
    if (path && !read_buffer(launcher, index, (Sink){compare_piece, &comparison}, error))
        return false;
    *differs |= comparison.differs;
    return true;
}

static bool save_output(Launcher *launcher, size_t index, Error *error)
{
    AUTO(Draft) draft = {0};
    const char *const path =
        arena_printf(&launcher->arena, "%s/" BUFFER_FILE_FORMAT, launcher->folder, index);
    return draft_open(&draft, path, MODE_FILE, error) &&
           read_buffer(launcher, index, draft_sink(&draft), error) && draft_commit(&draft, error);
}

static bool dispatch(Launcher *launcher, const PlanStep *step, Error *error)
{
    const Hip *const hip = &launcher->hip;
    AUTO(Arena) arena = {0};
    char *const arguments = ARENA_NEW(&arena, char, step->arguments.size + 1);
    if (step->arguments.size > 0)
        memcpy(arguments, step->arguments.data, step->arguments.size);
    for (size_t i = 0; i < step->pointers.count; i++) {
        const PlanPointer pointer = step->pointers.items[i];
        memcpy(arguments + pointer.offset, (const void *)&launcher->memory[pointer.buffer],
               sizeof(void *));
    }

    void *function = NULL;
    return succeeded(launcher, hip->hipModuleGetFunction(&function, launcher->module, step->kernel),
                     "find the kernel", LAUNCHER_NOT_DISPATCHED, error) &&
           succeeded(launcher, hip_launch(hip, function, step, arguments), "launch the kernel",
                     LAUNCHER_NOT_DISPATCHED, error) &&
           succeeded(launcher, hip->hipDeviceSynchronize(), "finish the kernel", LAUNCHER_FAULT,
                     error);
}

static bool run_step(Launcher *launcher, const PlanStep *step, Error *error)
{
    const PlanBuffer *const buffers = launcher->plan.buffers.items;
    const size_t count = launcher->plan.buffers.count;
    for (size_t i = 0; i < count; i++)
        if (buffers[i].output && !fill_buffer(launcher, i, error))
            return false;
    if (!dispatch(launcher, step, error))
        return false;

    bool differs = false;
    for (size_t i = 0; i < count; i++)
        if (buffers[i].output && !compare_output(launcher, i, &differs, error))
            return false;
    for (size_t i = 0; differs && !launcher->saved && i < count; i++)
        if (buffers[i].output && !save_output(launcher, i, error))
            return false;
    launcher->saved |= differs;
    const uint8_t mark = differs ? STEP_DIFFERS : STEP_AGREES;
    return fd_write(launcher->progress, PROGRESS_FILE, (Bytes){&mark, 1}, error);
}

static bool run(Launcher *launcher, const char *runtime, Error *error)
{
    Arena *const arena = &launcher->arena;
    const Plan *const plan = &launcher->plan;
    if (!file_map(path_join(arena, launcher->folder, PLAN_FILE), &launcher->plan_file, error) ||
        !plan_decode(arena, launcher->plan_file.bytes, &launcher->plan, error) ||
        !hip_open(&launcher->hip, runtime, error) || !find_device(launcher, error))
        return false;
    launcher->progress = open(path_join(arena, launcher->folder, PROGRESS_FILE),
                              O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, MODE_FILE);
    if (launcher->progress < 0)
        return FAIL_ERRNO(error, STATUS_UNABLE, "cannot write to %s", launcher->folder);
    if (!plan->object)
        return true;

    if (!succeeded(launcher, launcher->hip.hipModuleLoad(&launcher->module, plan->object),
                   "load the code object", LAUNCHER_NOT_LOADED, error) ||
        !make_buffers(launcher, error))
        return false;
    for (size_t i = 0; i < plan->steps.count; i++)
        if (!run_step(launcher, &plan->steps.items[i], error))
            return false;
    return true;
}

int main(int count, char **words)
{
    if (count != 3) {
        fputs("This program is a part of `fixture test` and `fixture verify`.\n", stderr);
        return STATUS_INVALID;
    }
    AUTO(Launcher) launcher = {.folder = words[2], .progress = -1, .failure = LAUNCHER_HOST};
    Error error = {0};
    if (run(&launcher, words[1], &error))
        return LAUNCHER_DONE;
    fprintf(stderr, LAUNCHER_MESSAGE_PREFIX "%s\n", error.message);
    return (int)launcher.failure;
}
