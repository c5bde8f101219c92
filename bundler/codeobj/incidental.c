#include "codeobj/incidental.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

static const char word_ends[] = " \t\n\"'`()=,;:";

const char *without_cuid(Arena *arena, const char *name)
{
    /* Sixteen digits, less any leading zeros. */
    enum { SHORTEST_HASH = 8 };
    static const char *const markers[] = {
        "__hip_cuid_",          "__hip_fatbin_", "__hip_fatbin_wrapper_",
        "__hip_gpubin_handle_", ".static.",      ".intern.",
    };
    for (size_t i = 0; i < COUNT_OF(markers); i++) {
        const char *const marker = strstr(name, markers[i]);
        const char *const hash = marker ? marker + strlen(markers[i]) : "";
        const size_t digits = strspn(hash, "0123456789abcdef");
        if (marker && digits >= SHORTEST_HASH)
            return arena_printf(arena, "%.*s%s", (int)(hash - name), name, hash + digits);
    }
    return name;
}

/* An absolute path, or a name with an extension: "1/2" and "GB/s" are neither. Only a folder's
 * name may have spaces, or a sentence that starts with a path would be one. */
static bool is_path(const char *word, size_t length)
{
    /* Among many numbers, some spell "/L". */
    enum { SHORTEST_PATH = sizeof "/tmp" - 1 };
    if (length >= SHORTEST_PATH && word[0] == '/')
        return !memchr(word, ' ', length) ||
               memrchr(word, '/', length) > memrchr(word, ' ', length);
    const char *const dot = memrchr(word, '.', length);
    return dot && dot > word && dot + 1 < word + length && isalpha((unsigned char)dot[1]) &&
           !memchr(word, ' ', length);
}

bool mentions_path(const char *text)
{
    while (*text) {
        const size_t length = strcspn(text, word_ends);
        if (is_path(text, length))
            return true;
        text += length + strspn(text + length, word_ends);
    }
    return false;
}

bool differ_in_path(Arena *arena, TextPair texts, TextPair *paths)
{
    size_t start = 0;
    for (size_t i = 0; texts.a[i] && texts.a[i] == texts.b[i]; i++)
        if (strchr(word_ends, texts.a[i]))
            start = i + 1;
    const char *const a = texts.a + start;
    const char *const b = texts.b + start;
    const size_t a_length = strlen(a);
    const size_t b_length = strlen(b);

    size_t tail = 0;
    for (size_t i = 1; i <= a_length && i <= b_length && a[a_length - i] == b[b_length - i]; i++)
        if (strchr(word_ends, a[a_length - i]))
            tail = i;
    *paths =
        (TextPair){arena_copy(arena, a, a_length - tail), arena_copy(arena, b, b_length - tail)};
    return is_path(a, a_length - tail) && is_path(b, b_length - tail) &&
           (strchr(paths->a, '/') || strchr(paths->b, '/'));
}
