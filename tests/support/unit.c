#include "support/unit.h"

void assert_contains_at(const char *text, const char *words, const char *file, int line)
{
    if (!text || !strstr(text, words)) {
        print_error("\"%s\" is not in \"%s\"\n", words, text ? text : "(null)");
        _fail(file, line);
    }
}
