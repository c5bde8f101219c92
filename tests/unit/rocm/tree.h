/* A tree of empty files, for the rules that look at names alone. */
#pragma once

#include "support/unit.h"

#include "base/draft.h"
#include "base/folder.h"
#include "base/path.h"

#include <stdlib.h>

static inline int tree_setup(void **state)
{
    static const char *const variables[] = {"ROCM_PATH", "ROCM_HOME", "ROCBLAS_TENSILE_LIBPATH",
                                            "HIPBLASLT_TENSILE_LIBPATH"};
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        unsetenv(variables[i]);
    Error error = {0};
    *state = allocated(calloc(1, sizeof(Scratch)));
    return !scratch_open(*state, NULL, &error);
}

static inline int tree_teardown(void **state)
{
    Scratch_cleanup(*state);
    free(*state);
    return 0;
}

#define tree_test(name) cmocka_unit_test_setup_teardown(name, tree_setup, tree_teardown)

static inline const char *in(Scratch *tree, const char *name)
{
    return path_join(&tree->arena, tree->path, name);
}

static inline const char *put(Scratch *tree, const char *name, const char *text)
{
    assert_ok(file_write(in(tree, name), bytes_of_string(text), MODE_PROGRAM, &error));
    return in(tree, name);
}
