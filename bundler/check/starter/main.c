/* starter MARK PROGRAM [ARGUMENT...]
 *
 * Makes the file MARK, runs the program, and writes its status there as one byte. It stands between
 * a wrapper and a check's program, since a wrapper's own status shows neither whether it started
 * the program nor how that ended. */
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_USAGE = 2, EXIT_NOT_STARTED = 127, EXIT_SIGNAL = 128 };

int main(int count, char **words)
{
    if (count < 3) {
        fputs("This program is a part of `fixture test` and `fixture verify`.\n", stderr);
        return EXIT_USAGE;
    }
    const int mark = open(words[1], O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    pid_t program = 0;
    const int failure =
        mark < 0 ? errno : posix_spawn(&program, words[2], NULL, NULL, words + 2, environ);
    if (failure) {
        fprintf(stderr, "cannot run %s: %s\n", words[2], strerror(failure));
        unlink(words[1]);
        return EXIT_NOT_STARTED;
    }

    int ending = 0;
    while (waitpid(program, &ending, 0) < 0)
        if (errno != EINTR)
            return EXIT_NOT_STARTED;
    const uint8_t status =
        (uint8_t)(WIFSIGNALED(ending) ? EXIT_SIGNAL + WTERMSIG(ending) : WEXITSTATUS(ending));
    /* A profiler that was preloaded into this process too has nothing to write for it. */
    _exit(write(mark, &status, 1) == 1 ? status : EXIT_NOT_STARTED);
}
