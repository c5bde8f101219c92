#include "base/reference.h"

#include "base/text.h"

#include <ctype.h>
#include <regex.h>
#include <string.h>

/* The grammar of the OCI distribution specification. */
#define HOST_PATTERN "^([a-z0-9]([a-z0-9._-]*[a-z0-9])?|\\[[0-9a-f:]+\\])(:[0-9]{1,5})?$"
#define COMPONENT "[a-z0-9]+((\\.|_|__|-+)[a-z0-9]+)*"
#define REPOSITORY_PATTERN "^" COMPONENT "(/" COMPONENT ")*$"
#define TAG_PATTERN "^[a-zA-Z0-9_][a-zA-Z0-9._-]{0,127}$"
#define DIGEST_PATTERN "^sha256:[0-9a-f]{64}$"

enum { REFERENCE_LIMIT = 1024 };

static bool matches(const char *pattern, const char *text)
{
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return false;
    const bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

/* Ends `text` at the first `separator`, and returns what followed, or NULL. */
static char *cut(char *text, char separator)
{
    char *const at = strchr(text, separator);
    if (at)
        *at = '\0';
    return at ? at + 1 : NULL;
}

static char *lowered(char *text)
{
    for (char *at = text; at && *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return text;
}

/* Whether the text before the first slash could be no part of a repository's name. */
static bool starts_with_host(const char *text)
{
    const size_t length = strcspn(text, "/");
    return text[length] == '/' && (strcspn(text, ".:ABCDEFGHIJKLMNOPQRSTUVWXYZ") < length ||
                                   string_starts_with(text, "localhost/"));
}

static const char *fault_of(const RegistryReference *reference)
{
    if (!matches(HOST_PATTERN, reference->host))
        return "the registry must be HOST or HOST:PORT";
    if (!matches(REPOSITORY_PATTERN, reference->repository))
        return "a repository has only lower-case letters and digits, with . _ - or / between them";
    if (reference->tag && !matches(TAG_PATTERN, reference->tag))
        return "a tag has 1 to 128 letters, digits and . _ -, and starts with neither . nor -";
    if (reference->digest && !matches(DIGEST_PATTERN, reference->digest))
        return "a digest is \"sha256:\" and 64 hexadecimal digits";
    return NULL;
}

bool registry_reference_parse(Arena *arena, const char *text, RegistryReference *reference,
                              Error *error)
{
    const char *const after_scheme = strstr(text, "://");
    if (after_scheme && !string_starts_with(text, "oci://") &&
        !string_starts_with(text, "docker://"))
        return FAIL(error, STATUS_INVALID,
                    "a reference is no URL: leave out \"%.*s://\"; --plain-http chooses HTTP",
                    (int)(after_scheme - text), text);
    if (strlen(text) > REFERENCE_LIMIT)
        return FAIL(error, STATUS_INVALID, "a reference has at most %d bytes", REFERENCE_LIMIT);

    const char *const name = after_scheme ? after_scheme + strlen("://") : text;
    char *const host =
        arena_printf(arena, "%s%s", starts_with_host(name) ? "" : DOCKER_HUB "/", name);
    char *const repository = cut(host, '/');
    if (strchr(host, '@'))
        return FAIL(error, STATUS_INVALID,
                    "a reference holds no password; use `docker login` or the environment");
    *reference = (RegistryReference){.host = lowered(host), .repository = repository};
    reference->digest = lowered(cut(repository, '@'));
    reference->tag = cut(repository, ':');
    if (string_equal(host, "index." DOCKER_HUB))
        reference->host = DOCKER_HUB;
    if (string_equal(reference->host, DOCKER_HUB) && !strchr(repository, '/'))
        reference->repository = arena_printf(arena, "library/%s", repository);
    if (!reference->tag && !reference->digest)
        reference->tag = "latest";
    const char *const fault = fault_of(reference);
    return !fault || FAIL(error, STATUS_INVALID, "\"%s\" is not a reference: %s", text, fault);
}

const char *registry_reference_pinned(Arena *arena, const RegistryReference *reference,
                                      const char *digest)
{
    return arena_printf(arena, "%s/%s@%s", reference->host, reference->repository, digest);
}

const char *registry_api_host(const char *host)
{
    return string_equal(host, DOCKER_HUB) ? "registry-1." DOCKER_HUB : host;
}
