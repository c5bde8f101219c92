/* What every unit test includes. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

#include <cmocka.h>
#include <string.h>

/* Both take a call whose last argument is `&error`. */
#define assert_ok(call)                                                                            \
    do {                                                                                           \
        Error error = {0};                                                                         \
        if (!(call))                                                                               \
            fail_msg("%s: %s", #call, error.message);                                              \
    } while (0)

#define assert_fails(call, wanted_status, words)                                                   \
    do {                                                                                           \
        Error error = {0};                                                                         \
        assert_false(call);                                                                        \
        assert_contains(error.message, (words));                                                   \
        assert_int_equal(error.status, (wanted_status));                                           \
    } while (0)

#define assert_contains(text, words) assert_contains_at((text), (words), __FILE__, __LINE__)
void assert_contains_at(const char *text, const char *words, const char *file, int line);
