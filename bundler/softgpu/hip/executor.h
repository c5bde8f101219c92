/* The queue's end of a launch: hidden arguments, the machine, and what to do when it stops. */
#pragma once

#include "softgpu/dispatch.h"
#include "softgpu/hip/module.h"
#include "softgpu/hip/queue.h"

typedef struct {
    Function *function;
    Dispatch dispatch; /* with its descriptor and sizes */
    bool is_logged;
    bool cooperative;
    uint8_t kernarg[]; /* without the hidden arguments */
} Packet;

size_t packet_size(const Function *function);
Work packet_work(const Packet *packet);

bool argument_is_hidden(const KernelArgument *argument);
