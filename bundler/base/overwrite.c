#include "base/overwrite.h"

#include "base/bom.h"
#include "base/file.h"

#include <string.h>

enum { HEAD_SIZE = 64 * 1024 };

/* DER has no label. It is a sequence that soon names its algorithm. */
static FileKind kind_of_der(Bytes head)
{
    enum { REACH = 24 };
    static const struct {
        const char *bytes;
        FileKind kind;
    } marks[] = {
        {"\x06\x03\x2b\x65\x70\x04", FILE_PRIVATE_KEY},                     /* Ed25519, a string */
        {"\x06\x03\x2b\x65\x70\x03", FILE_PUBLIC_KEY},                      /* Ed25519, bits */
        {"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x05\x0d", FILE_PRIVATE_KEY}, /* PBES2 */
    };
    for (size_t i = 0; head.size >= REACH && head.data[0] == 0x30 && i < COUNT_OF(marks); i++)
        if (memmem(head.data, REACH, marks[i].bytes, strlen(marks[i].bytes)))
            return marks[i].kind;
    return FILE_ORDINARY;
}

/* A label that ends its line, and so is no string in a source. */
static bool has_label(const char *text, const char *label)
{
    for (const char *at = strstr(text, label); at; at = strstr(at + 1, label))
        if (strchr("\r\n ", at[strlen(label)]))
            return true;
    return false;
}

/* A NUL follows the bytes, and the first one ends the search: a binary is no text. */
static FileKind kind_of(Bytes head)
{
    const char *const text = (const char *)bytes_without_bom(head).data;
    if (has_label(text, "PRIVATE KEY-----"))
        return FILE_PRIVATE_KEY;
    if (has_label(text, " KEY-----"))
        return FILE_PUBLIC_KEY;
    if (text[strspn(text, " \t\r\n")] == '{' && strstr(text, "\"retargeted\":"))
        return FILE_LOCK;
    return kind_of_der(head);
}

FileKind file_kind(const char *path)
{
    AUTO(Arena) arena = {0};
    AUTO(Fd) fd = -1;
    Error ignored;
    if (!file_is_regular(path) || !file_open(path, &fd, NULL, &ignored))
        return FILE_ORDINARY;
    uint8_t *const head = ARENA_NEW(&arena, uint8_t, HEAD_SIZE + 1);
    size_t size = 0;
    const FileKind kind = fd_read(fd, path, head, HEAD_SIZE, &size, &ignored)
                              ? kind_of((Bytes){head, size})
                              : FILE_ORDINARY;
    explicit_bzero(head, size);
    return kind;
}

bool overwrite_check(const char *path, FileKind written, Error *error)
{
    const FileKind found = file_kind(path);
    if (found == FILE_ORDINARY || (found == written && found != FILE_PRIVATE_KEY))
        return true;
    const char *const noun = found == FILE_LOCK ? "a lock" : "a key";
    return FAIL(error, STATUS_INVALID,
                "%s holds %s, and %s is never overwritten; choose another path, or remove it first",
                path, noun, noun);
}
