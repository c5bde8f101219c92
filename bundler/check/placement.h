/* Choosing the device for a check, before anything of the check runs. */
#pragma once

#include "check/execution.h"

#include <pthread.h>

/* What is known of the machine's GPUs and HIP runtime. Several threads may use one. */
typedef struct {
    const CheckOptions *options;
    Arena arena;
    Gpus gpus; /* those that the user's *_VISIBLE_DEVICES variables leave */
    const char *hiding_variable;
    const char *out_of_reach; /* why there are none, though the machine has one; or NULL */

    pthread_mutex_t lock; /* over the rest, which is found out when a check first needs it */
    Install install;
    const char *runtime;
    Map probes; /* a GPU's render file and override, to NULL or why the runtime cannot use it */
} Hardware;
void Hardware_cleanup(Hardware *hardware);

void hardware_open(Hardware *hardware, const CheckOptions *options);

/* Fills the execution's placement. It may do so even where it rejects the check, to name the device
 * that could not run it. */
MUST_CHECK bool hardware_place(Hardware *hardware, Execution *execution, Verdict *verdict);
