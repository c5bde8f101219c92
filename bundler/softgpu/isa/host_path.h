/* The ways of using the host's vectors. The files in vector/ are compiled once for each, and all
 * give the same results. */
#pragma once

#include "base/attributes.h"

#include <stdbool.h>

typedef enum { HOST_PORTABLE, HOST_AVX2, HOST_AVX512, HOST_PATH_COUNT } HostPath;

/* The variable that names a path to take instead of the fastest. */
#define HOST_PATH_VARIABLE "FIXTURE_CPU_PATH"

/* The path of that name, or the fastest for NULL or "". False if this host has no such path. */
MUST_CHECK bool host_path_find(const char *name, HostPath *path);
