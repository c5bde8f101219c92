#include "bundle/registry/credentials.h"

#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "base/process.h"
#include "base/reference.h"
#include "base/text.h"
#include "base/variable.h"
#include "bundle/base64.h"

#include <string.h>
#include <strings.h>

enum { CONFIG_LIMIT = 4 * 1024 * 1024, HELPER_SECONDS = 60 };

/* NULL for an empty string. */
static const char *kept(Arena *arena, const char *string)
{
    return string && *string ? arena_string(arena, string) : NULL;
}

static const char *basic_of(Arena *arena, const char *user, const char *password)
{
    return base64_encode(arena, bytes_of_string(arena_printf(arena, "%s:%s", user, password)));
}

static bool from_environment(Arena *arena, Credentials *credentials, Error *error)
{
    const char *const token = variable_value(TOKEN_VARIABLE);
    const char *const user = variable_value(USERNAME_VARIABLE);
    const char *const password = variable_value(PASSWORD_VARIABLE);
    if (token)
        *credentials =
            (Credentials){.access_token = string_trim(arena, token), .origin = TOKEN_VARIABLE};
    else if (user && password)
        *credentials = (Credentials){basic_of(arena, user, password), .origin = PASSWORD_VARIABLE};
    else if (user || password)
        return FAIL(error, STATUS_INVALID, "%s is set, and %s is empty or not set",
                    user ? USERNAME_VARIABLE : PASSWORD_VARIABLE,
                    user ? PASSWORD_VARIABLE : USERNAME_VARIABLE);
    return true;
}

/* The name under which `docker login` keeps a host. Docker Hub has three hosts, and one login. */
static const char *server_of(const char *host)
{
    const bool is_hub = strcasecmp(host, DOCKER_HUB) == 0 ||
                        strcasecmp(host, "index." DOCKER_HUB) == 0 ||
                        strcasecmp(host, registry_api_host(DOCKER_HUB)) == 0;
    return is_hub ? "https://index." DOCKER_HUB "/v1/" : host;
}

/* Docker has written its keys as "host", "https://host" and "https://host/v1/". */
static const char *key_for_host(Arena *arena, json_t *table, const char *host)
{
    const char *const server = server_of(host);
    if (json_object_get(table, server))
        return server;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(table, key, value) {
        const char *const scheme_end = strstr(key, "://");
        const char *const start = scheme_end ? scheme_end + strlen("://") : key;
        const char *const named = arena_copy(arena, start, strcspn(start, "/"));
        if (strcasecmp(server_of(named), server) == 0)
            return key;
    }
    return NULL;
}

static Credentials from_entry(Arena *arena, const json_t *entry, const char *file)
{
    const char *const access = kept(arena, json_get_text(entry, "registrytoken"));
    const char *const refresh = kept(arena, json_get_text(entry, "identitytoken"));
    const char *const basic = kept(arena, json_get_text(entry, "auth"));
    const char *const user = json_get_text(entry, "username");
    const char *const password = json_get_text(entry, "password");
    if (access)
        return (Credentials){.access_token = access, .origin = file};
    if (refresh)
        return (Credentials){.refresh_token = refresh, .origin = file};
    if (basic)
        return (Credentials){.basic = basic, .origin = file};
    if (user && password)
        return (Credentials){.basic = basic_of(arena, user, password), .origin = file};
    return (Credentials){0};
}

/* A helper exits with 1 when it knows nothing of the server, which is no failure. */
static bool from_helper(Arena *arena, const char *helper, const char *server,
                        Credentials *credentials, Error *error)
{
    const char *const program = arena_printf(arena, "docker-credential-%s", helper);
    Process process = {
        .environment = process_environment(arena),
        .input = bytes_of_string(server),
        .limits.seconds = HELPER_SECONDS,
    };
    STRINGS_ADD(arena, &process.arguments, program, "get");
    Outcome outcome;
    if (!process_run(arena, &process, &outcome, error))
        return FAIL_WITHIN(error, "Docker's config.json names a credential helper");
    if (outcome.exit_code != 0)
        return true;

    AUTO(Json) answer = json_loads((const char *)outcome.out.data, 0, NULL);
    const char *const user = json_get_text(answer, "Username");
    const char *const secret = json_get_text(answer, "Secret");
    if (!user || !secret)
        return FAIL(error, STATUS_UNABLE, "%s gave no Username and Secret", program);
    if (string_equal(user, "<token>"))
        *credentials = (Credentials){.refresh_token = kept(arena, secret), .origin = program};
    else
        *credentials = (Credentials){.basic = basic_of(arena, user, secret), .origin = program};
    return true;
}

static const char *config_path(Arena *arena)
{
    const char *const chosen = variable_value("DOCKER_CONFIG");
    const char *const home = variable_value("HOME");
    if (chosen)
        return path_join(arena, chosen, "config.json");
    return home ? path_join(arena, home, ".docker/config.json") : NULL;
}

static bool from_config(Arena *arena, const char *host, Credentials *credentials, Error *error)
{
    const char *const file = config_path(arena);
    Bytes text = {0};
    if (!file || !file_is_regular(file))
        return true;
    if (!file_read(arena, file, CONFIG_LIMIT, &text, error))
        return false;
    /* jansson's message would quote the text near the fault, which may be a password. */
    json_error_t cause;
    AUTO(Json) config = json_loads((const char *)text.data, 0, &cause);
    if (!config)
        return text.size == 0 ||
               FAIL(error, STATUS_INVALID, "%s:%d:%d: this is not JSON; `docker login` writes it",
                    file, cause.line, cause.column);

    json_t *const helpers = json_object_get(config, "credHelpers");
    const char *const helper_key = key_for_host(arena, helpers, host);
    const char *const helper = helper_key ? json_get_text(helpers, helper_key) : NULL;
    if (helper && *helper)
        return from_helper(arena, helper, helper_key, credentials, error);

    json_t *const entries = json_object_get(config, "auths");
    const char *const key = key_for_host(arena, entries, host);
    if (key)
        *credentials = from_entry(arena, json_object_get(entries, key), file);
    /* The store's answer takes the place of the entry's, which serves if there is none. */
    const char *const store = kept(arena, json_get_text(config, "credsStore"));
    return !store || from_helper(arena, store, key ? key : server_of(host), credentials, error) ||
           credentials->origin;
}

bool credentials_find(Arena *arena, const char *host, Credentials *credentials, Error *error)
{
    *credentials = (Credentials){0};
    return from_environment(arena, credentials, error) &&
           (credentials->origin || from_config(arena, host, credentials, error));
}
