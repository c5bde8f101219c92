/* Checks a launch as the real runtime does, and queues it. Call these with the lock held. */
#pragma once

#include "softgpu/hip/function.h"
#include "softgpu/hip/stream.h"

/* The keys of an `extra` list. */
enum { EXTRA_BUFFER = 1, EXTRA_SIZE = 2, EXTRA_END = 3 };

typedef struct {
    Function *function;
    uint64_t grid[3]; /* in work-items */
    Dim3 block;
    size_t dynamic_lds;
    Stream *stream;
    void **arguments; /* a pointer to each, or NULL */
    void **extra;     /* or a list that gives them in one buffer */
    Event *start;
    Event *stop;
    bool cooperative;
    bool from_host_stub; /* the error codes of that API differ from those of modules */
} Launch;

/* Sets `grid` and `block` from a grid of workgroups. */
void launch_set_grid(Launch *launch, Dim3 workgroups, Dim3 block);
/* Checks all but the stream and the events. The work's data is in the arena. */
HipError launch_work(Arena *arena, const Launch *launch, Work *work);
HipError launch_submit(const Launch *launch);
/* Logs the launch of a kernel that could not be found, and returns `result`. */
HipError launch_refuse_unknown(HipError result);
/* Runs one work-item of a kernel without arguments, and leaves it out of the log. */
void launch_for_runtime(Function *function);

/* How many workgroups one compute unit holds at once. */
uint32_t resident_workgroups(const Function *function, uint32_t workgroup_size, size_t dynamic_lds);
