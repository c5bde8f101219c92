/* The few compiler extensions that the whole program relies on. */
#pragma once

#define MUST_CHECK __attribute__((warn_unused_result))
#define NEVER_NULL __attribute__((returns_nonnull))
#define PRINTF_LIKE(format_index, first_index)                                                     \
    __attribute__((format(printf, format_index, first_index)))

/* The one clean-up idiom: `AUTO(Arena) arena = {0};` calls `Arena_cleanup(&arena)` when the scope
 * ends. A type that owns something declares that function beside itself. It accepts the type's
 * empty value and leaves one behind, so it may also be called early. */
#define AUTO(Type) __attribute__((cleanup(Type##_cleanup))) Type

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
