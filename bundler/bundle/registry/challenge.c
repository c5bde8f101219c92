#include "bundle/registry/challenge.h"

#include "base/text.h"

#include <string.h>
#include <strings.h>

static const char *take_word(Arena *arena, const char **at)
{
    *at += strspn(*at, ", \t");
    const size_t length = strcspn(*at, "=, \t");
    const char *const word = arena_copy(arena, *at, length);
    *at += length;
    *at += strspn(*at, " \t");
    return word;
}

static const char *take_value(Arena *arena, const char **at)
{
    *at += strspn(*at, " \t");
    const bool quoted = **at == '"';
    Text value = text_new(arena);
    for (*at += quoted; **at && !strchr(quoted ? "\"" : ", \t", **at); (*at)++) {
        *at += quoted && **at == '\\' && (*at)[1];
        text_add_bytes(&value, *at, 1);
    }
    *at += quoted && **at;
    return value.data;
}

static ChallengeKind kind_of(const char *scheme)
{
    if (strcasecmp(scheme, "Bearer") == 0)
        return CHALLENGE_BEARER;
    return strcasecmp(scheme, "Basic") == 0 ? CHALLENGE_BASIC : CHALLENGE_UNKNOWN;
}

/* A word followed by "=" is a parameter, and any other starts a challenge. */
Challenge challenge_choose(Arena *arena, Strings headers)
{
    Challenge best = {0};
    bool in_best = false;
    for (const char *at = strings_join(arena, headers, ","); *at;) {
        const char *const word = take_word(arena, &at);
        if (*at != '=') {
            in_best = kind_of(word) > best.kind;
            if (in_best)
                best = (Challenge){.kind = kind_of(word)};
            continue;
        }
        at++;
        const char *const value = take_value(arena, &at);
        if (in_best && strcasecmp(word, "realm") == 0)
            best.realm = value;
        else if (in_best && strcasecmp(word, "service") == 0)
            best.service = value;
        else if (in_best && strcasecmp(word, "scope") == 0)
            best.scope = value;
    }
    return best;
}
