/* Launches kernels for the `launch` and `gemm` checks, inside their sandbox. check/plan.h has the
 * contract. */
#include "base/draft.h"
#include "base/path.h"
#include "base/text.h"
#include "check/elements.h"
#include "check/launcher/hip.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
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
    double *sums; /* of pieces */
    bool saved;   /* the outputs of a step that differs */

    Hip hip;
    void *module;
    const PlanStep *step;
    uint8_t **memory; /* of each of its buffers, on the device */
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
    const PlanBuffer *const buffer = &launcher->step->buffers.items[index];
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

static const uint8_t *address_of(const Launcher *launcher, PlanPointer pointer)
{
    const uint8_t *const start = launcher->memory[pointer.buffer];
    return start ? start + pointer.displacement : NULL;
}

static bool write_pointers(Launcher *launcher, size_t index, Error *error)
{
    const PlanPointers pointers = launcher->step->buffers.items[index].pointers;
    for (size_t i = 0; i < pointers.count; i++) {
        const uint8_t *const address = address_of(launcher, pointers.items[i]);
        const int code = launcher->hip.hipMemcpy(launcher->memory[index] + pointers.items[i].offset,
                                                 &address, sizeof address, HIP_TO_DEVICE);
        if (!succeeded(launcher, code, "fill a buffer", LAUNCHER_HOST, error))
            return false;
    }
    return true;
}

static bool make_buffers(Launcher *launcher, Arena *arena, Error *error)
{
    const size_t count = launcher->step->buffers.count;
    launcher->memory = ARENA_NEW(arena, uint8_t *, count);
    for (size_t i = 0; i < count; i++) {
        const uint64_t size = launcher->step->buffers.items[i].size;
        const char *const work =
            arena_printf(arena, "allocate %" PRIu64 " bytes (see --memory-limit)", size);
        void *memory = NULL;
        if (!succeeded(launcher, launcher->hip.hipMalloc(&memory, size), work, LAUNCHER_HOST,
                       error))
            return false;
        launcher->memory[i] = memory;
    }
    for (size_t i = 0; i < count; i++)
        if (!fill_buffer(launcher, i, error) || !write_pointers(launcher, i, error))
            return false;
    return true;
}

static bool free_buffers(Launcher *launcher, Error *error)
{
    for (size_t i = 0; i < launcher->step->buffers.count; i++)
        if (!succeeded(launcher, launcher->hip.hipFree(launcher->memory[i]), "free a buffer",
                       LAUNCHER_HOST, error))
            return false;
    return true;
}

static bool read_piece(Launcher *launcher, const uint8_t *memory, uint64_t size, Error *error)
{
    return succeeded(launcher, launcher->hip.hipMemcpy(launcher->piece, memory, size, HIP_TO_HOST),
                     "read a buffer", LAUNCHER_FAULT, error);
}

static bool read_sum(Launcher *launcher, size_t index, Sink sink, Error *error)
{
    const PlanBuffer *const buffer = &launcher->step->buffers.items[index];
    const uint64_t part_size = buffer->size / buffer->parts;
    const uint64_t most = PIECE_SIZE / sizeof(double) * buffer->part_type.size;
    for (uint64_t done = 0; done < part_size; done += most) {
        const Bytes piece = {launcher->piece, MIN(part_size - done, most)};
        const Bytes sums = {(const uint8_t *)launcher->sums,
                            piece.size / buffer->part_type.size * sizeof(double)};
        memset(launcher->sums, 0, sums.size);
        for (uint64_t start = done; start < buffer->size; start += part_size) {
            if (!read_piece(launcher, launcher->memory[index] + start, piece.size, error))
                return false;
            elements_add(&buffer->part_type, piece, launcher->sums);
        }
        if (!sink.write(sink.context, sums, error))
            return false;
    }
    return true;
}

static bool read_buffer(Launcher *launcher, size_t index, Sink sink, Error *error)
{
    const PlanBuffer *const buffer = &launcher->step->buffers.items[index];
    if (buffer->parts > 0)
        return read_sum(launcher, index, sink, error);
    for (uint64_t done = 0; done < buffer->size; done += PIECE_SIZE) {
        const Bytes piece = {launcher->piece, MIN(buffer->size - done, (uint64_t)PIECE_SIZE)};
        if (!read_piece(launcher, launcher->memory[index] + done, piece.size, error) ||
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
    const char *const path = launcher->step->buffers.items[index].expected;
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

static bool dispatch(Launcher *launcher, Arena *arena, Error *error)
{
    const PlanStep *const step = launcher->step;
    const Hip *const hip = &launcher->hip;
    char *const arguments = ARENA_NEW(arena, char, step->arguments.size + 1);
    if (step->arguments.size > 0)
        memcpy(arguments, step->arguments.data, step->arguments.size);
    for (size_t i = 0; i < step->pointers.count; i++) {
        const uint8_t *const address = address_of(launcher, step->pointers.items[i]);
        memcpy(arguments + step->pointers.items[i].offset, (const void *)&address, sizeof address);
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
    AUTO(Arena) arena = {0};
    const PlanBuffer *const buffers = step->buffers.items;
    const size_t count = step->buffers.count;
    launcher->step = step;
    if (!make_buffers(launcher, &arena, error) || !dispatch(launcher, &arena, error))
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
    return free_buffers(launcher, error) &&
           fd_write(launcher->progress, PROGRESS_FILE, (Bytes){&mark, 1}, error);
}

static bool name_buffers(Launcher *launcher, Error *error)
{
    Text names = text_new(&launcher->arena);
    for (size_t i = 0; i < launcher->plan.steps.count; i++) {
        const PlanStep *const step = &launcher->plan.steps.items[i];
        for (size_t j = 0; j < step->buffers.count; j++) {
            const PlanBuffer *const buffer = &step->buffers.items[j];
            if (buffer->size > 0)
                text_printf(&names, "%s\n", buffer->name ? buffer->name : "unnamed");
        }
    }
    return setenv(DEVICE_BUFFERS_VARIABLE, names.data, 1) == 0 ||
           FAIL_ERRNO(error, STATUS_UNABLE, "cannot name the buffers");
}

static bool run(Launcher *launcher, const char *runtime, Error *error)
{
    Arena *const arena = &launcher->arena;
    const Plan *const plan = &launcher->plan;
    if (!file_map(path_join(arena, launcher->folder, PLAN_FILE), &launcher->plan_file, error) ||
        !plan_decode(arena, launcher->plan_file.bytes, &launcher->plan, error) ||
        !name_buffers(launcher, error) || !hip_open(&launcher->hip, runtime, error) ||
        !find_device(launcher, error))
        return false;
    launcher->progress = open(path_join(arena, launcher->folder, PROGRESS_FILE),
                              O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, MODE_FILE);
    if (launcher->progress < 0)
        return FAIL_ERRNO(error, STATUS_UNABLE, "cannot write to %s", launcher->folder);
    if (!plan->object)
        return true;

    if (!succeeded(launcher, launcher->hip.hipModuleLoad(&launcher->module, plan->object),
                   "load the code object", LAUNCHER_NOT_LOADED, error))
        return false;
    launcher->piece = ARENA_NEW(arena, uint8_t, PIECE_SIZE);
    launcher->sums = ARENA_NEW(arena, double, PIECE_SIZE / sizeof(double));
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
