#include "bundle/secret.h"

#include "base/file.h"
#include "base/interrupt.h"
#include "base/variable.h"

#include <malloc.h>
#include <openssl/crypto.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <termios.h>
#include <unistd.h>

enum { PATIENCE_MS = 60 * 1000 };

void Secret_cleanup(Secret *secret)
{
    explicit_bzero(secret, sizeof *secret);
}

static void *allocate(size_t size, const char *file, int line)
{
    (void)file, (void)line;
    return malloc(size);
}

static void release(void *block, const char *file, int line)
{
    (void)file, (void)line;
    if (block)
        explicit_bzero(block, malloc_usable_size(block));
    free(block);
}

static void *reallocate(void *block, size_t size, const char *file, int line)
{
    void *const moved = malloc(size);
    if (moved && block) {
        memcpy(moved, block, MIN(size, malloc_usable_size(block)));
        release(block, file, line);
    }
    return moved;
}

void secret_wipe_what_openssl_frees(void)
{
    CRYPTO_set_mem_functions(allocate, reallocate, release);
}

bool secret_from_file(Secret *secret, const char *path, Error *error)
{
    AUTO(Fd) fd = -1;
    if (!stream_open(path, &fd, error) ||
        !fd_read(fd, path, secret->data, sizeof secret->data, &secret->size, error))
        return false;
    return secret->size < sizeof secret->data ||
           FAIL(error, STATUS_INVALID, "%s is too large to be a key", path);
}

bool secret_from_variable(Secret *secret, const char *name, Error *error)
{
    const char *const value = getenv(name);
    if (!value || !*value)
        return FAIL(error, STATUS_INVALID, "the variable %s is %s", name,
                    value ? "empty; CI withholds secrets from some jobs" : "not set");
    const size_t size = strlen(value);
    if (size >= sizeof secret->data)
        return FAIL(error, STATUS_INVALID, "the variable %s is too large to be a key", name);
    memcpy(secret->data, value, size + 1);
    secret->size = size;
    return true;
}

void secret_forget_variable(const char *name)
{
    char *const value = getenv(name);
    if (value)
        explicit_bzero(value, strlen(value));
    unsetenv(name);
}

/* Some CI systems give their jobs a terminal that nobody watches. */
bool secret_can_ask(void)
{
    return !variable_value("CI") && tcgetpgrp(STDIN_FILENO) == getpgrp();
}

static bool read_line(Secret *secret, Error *error)
{
    AUTO(Fd) interrupt = interrupt_open();
    struct pollfd watched[] = {{.fd = STDIN_FILENO, .events = POLLIN},
                               {.fd = interrupt, .events = POLLIN}};
    if (poll(watched, COUNT_OF(watched), PATIENCE_MS) <= 0)
        return FAIL(error, STATUS_INVALID, "no passphrase was typed");
    if (!interrupt_check(error))
        return false;
    const ssize_t count = read(STDIN_FILENO, secret->data, sizeof secret->data - 1);
    if (count <= 0)
        return FAIL(error, STATUS_INVALID, "no passphrase was typed");
    secret->size = (size_t)count - (secret->data[count - 1] == '\n');
    return true;
}

bool secret_ask(Secret *secret, const char *prompt, Error *error)
{
    struct termios before;
    if (tcgetattr(STDIN_FILENO, &before) != 0)
        return FAIL_ERRNO(error, STATUS_INVALID, "cannot ask for a passphrase");
    struct termios quiet = before;
    quiet.c_lflag = (quiet.c_lflag | ICANON) & ~(tcflag_t)ECHO;
    tcsetattr(STDIN_FILENO, TCSANOW, &quiet);
    fputs(prompt, stderr);

    const bool done = read_line(secret, error);
    /* Flushed, so that half a passphrase does not reach the shell. */
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &before);
    fputc('\n', stderr);
    return done;
}
