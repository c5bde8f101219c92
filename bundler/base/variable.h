/* The process's environment. */
#pragma once

#include <stdlib.h>

/* NULL if the variable is not set, or is empty, as CI systems leave those that have no value. */
static inline const char *variable_value(const char *name)
{
    const char *const value = getenv(name);
    return value && *value ? value : NULL;
}
