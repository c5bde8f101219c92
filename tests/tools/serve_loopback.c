/* serve_loopback PORT-FILE PROGRAM...: listens on a free port of 127.0.0.1, writes its number to
 * the file, and runs the program for each connection, with that as its standard input and output.
 */
#include "base/draft.h"

#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

static int serve(int connection, char **command)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGCHLD, SIG_DFL);
    dup2(connection, STDIN_FILENO);
    dup2(connection, STDOUT_FILENO);
    execvp(command[0], command);
    perror(command[0]);
    return 127;
}

int main(int count, char **words)
{
    AUTO(Arena) arena = {0};
    Error error = {0};
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    const int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (count < 3 || bind(listener, (struct sockaddr *)&address, size) != 0 ||
        listen(listener, SOMAXCONN) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0 ||
        !file_write(words[1],
                    bytes_of_string(arena_printf(&arena, "%d\n", ntohs(address.sin_port))),
                    MODE_FILE, &error)) {
        perror("serve_loopback");
        return 1;
    }

    signal(SIGCHLD, SIG_IGN);
    for (;;) {
        AUTO(Fd) connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
        if (connection >= 0 && fork() == 0)
            return serve(connection, words + 2);
    }
}
