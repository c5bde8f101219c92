/* starter MARK PROGRAM [ARGUMENT...]
 *
 * Makes the file MARK and becomes the program. It stands between a wrapper and a check's program,
 * since a wrapper's status does not show whether it ever started that. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_USAGE = 2, EXIT_NOT_STARTED = 127 };

int main(int count, char **words)
{
    if (count < 3) {
        fputs("This program is a part of `fixture test` and `fixture verify`.\n", stderr);
        return EXIT_USAGE;
    }
    const char *const mark = words[1];
    if (open(mark, O_WRONLY | O_CREAT | O_CLOEXEC, 0600) < 0) {
        fprintf(stderr, "cannot make %s: %s\n", mark, strerror(errno));
        return EXIT_NOT_STARTED;
    }
    execv(words[2], words + 2);
    fprintf(stderr, "cannot run %s: %s\n", words[2], strerror(errno));
    unlink(mark);
    return EXIT_NOT_STARTED;
}
