#include "bundle/registry/client.h"

#include "base/interrupt.h"
#include "base/json.h"
#include "base/text.h"
#include "bundle/registry/challenge.h"

#include <poll.h>
#include <string.h>
#include <sys/param.h>

enum { REDIRECT_LIMIT = 10, FIRST_WAIT_MS = 500, LONGEST_WAIT_MS = 30 * 1000 };

void Registry_cleanup(Registry *registry)
{
    Http_cleanup(&registry->http);
    Arena_cleanup(&registry->arena);
    *registry = (Registry){0};
}

bool registry_open(Registry *registry, const RegistryReference *reference, const char *actions,
                   const RegistryOptions *options, Error *error)
{
    Arena *const arena = &registry->arena;
    registry->options = *options;
    registry->host = reference->host;
    registry->repository = reference->repository;
    registry->base = arena_printf(arena, "%s://%s/v2/%s/", options->plain_http ? "http" : "https",
                                  registry_api_host(reference->host), reference->repository);
    registry->scope = arena_printf(arena, "repository:%s:%s", reference->repository, actions);
    if (!http_open(&registry->http, options->ca_file, options->logger, error))
        return false;
    registry->origin = http_origin(&registry->http, arena, registry->base);
    return registry->origin ||
           FAIL(error, STATUS_INVALID, "%s is no host and port", reference->host);
}

bool registry_open_beside(Registry *registry, const Registry *first, Error *error)
{
    *registry = *first;
    registry->arena = (Arena){0};
    return http_open(&registry->http, first->options.ca_file, first->options.logger, error);
}

const char *registry_url(Registry *registry, const char *kind, const char *name)
{
    return arena_printf(&registry->arena, "%s%s/%s", registry->base, kind, name);
}

static bool is_redirect(const HttpResponse *response)
{
    const long status = response->status;
    return response->location &&
           ((status >= 301 && status <= 303) || status == 307 || status == 308);
}

static bool check_scheme(const Registry *registry, const char *origin, Error *error)
{
    if (origin && (string_starts_with(origin, "https://") ||
                   (string_starts_with(origin, "http://") && registry->options.plain_http)))
        return true;
    return FAIL(error, STATUS_UNABLE, "%s sends us to %s, which is not HTTPS", registry->host,
                origin ? origin : "an address");
}

/* Follows redirects. Only `trusted`, an origin, is shown the authorization or is heard when it asks
 * for one. */
static bool follow(Registry *registry, HttpRequest request, const char *trusted,
                   const char *authorization, HttpResponse *response, Error *error)
{
    Arena *const arena = &registry->arena;
    const Strings headers = request.headers;
    for (unsigned hops = 0; hops <= REDIRECT_LIMIT; hops++) {
        const char *const origin = http_origin(&registry->http, arena, request.url);
        const bool at_home = string_equal(origin, trusted);
        request.headers = (Strings){0};
        strings_add_all(arena, &request.headers, headers);
        if (authorization && at_home)
            LIST_ADD(arena, &request.headers, authorization);
        *response = (HttpResponse){0};
        if (!check_scheme(registry, origin, error) ||
            !http_exchange(&registry->http, arena, &request, response, error))
            return false;
        log_line(registry->options.logger, LOG_DETAIL, "%s %s: %ld", request.method,
                 at_home ? arena_copy(arena, request.url, strcspn(request.url, "?")) : origin,
                 response->status);
        if (!at_home)
            response->challenges = (Strings){0};
        if (!is_redirect(response) || request.body_is_secret)
            return true;
        request.url = response->location;
    }
    return FAIL(error, STATUS_UNABLE, "%s redirects us more than %d times", registry->host,
                REDIRECT_LIMIT);
}

/* ": " and the first of a registry's "errors", or nothing. */
static const char *words_of(Arena *arena, const HttpResponse *response)
{
    AUTO(Json) json = json_loadb((const char *)response->body.data, response->body.size, 0, NULL);
    const char *const message =
        json_get_text(json_array_get(json_object_get(json, "errors"), 0), "message");
    if (message)
        return arena_printf(arena, ": %.300s", message);
    return strstr((const char *)response->body.data, "HTTPS") ? ": it wants HTTPS" : "";
}

static bool judge(Registry *registry, HttpResponse *response, Error *error)
{
    const long status = response->status;
    if (status >= 200 && status < 300)
        return true;
    Arena *const arena = &registry->arena;
    const char *advice = "";
    if ((status == 401 || status == 403) && registry->credentials.origin)
        advice = arena_printf(arena, "; it refuses the credentials from %s for %s",
                              registry->credentials.origin, registry->scope);
    else if (status == 401 || status == 403)
        advice =
            "; sign in with `docker login`, or set " USERNAME_VARIABLE " and " PASSWORD_VARIABLE;
    response->transient = status == 408 || status == 429 || status >= 500;
    return FAIL(error, STATUS_UNABLE, "%s answers %ld%s%s", registry->host, status,
                words_of(arena, response), advice);
}

static void add_field(const Registry *registry, Text *form, const char *name, const char *value)
{
    if (value)
        text_printf(form, "%s%s=%s", form->length > 0 ? "&" : "", name,
                    http_escape(&registry->http, form->arena, value));
}

/* Docker's token protocol: a GET under Basic, or OAuth's POST for a refresh token. */
static HttpRequest token_request(Registry *registry, const Challenge *challenge)
{
    Arena *const arena = &registry->arena;
    Text form = text_new(arena);
    add_field(registry, &form, "service", challenge->service);
    add_field(registry, &form, "scope", registry->scope);
    if (!registry->credentials.refresh_token) {
        if (!string_equal(challenge->scope, registry->scope))
            add_field(registry, &form, "scope", challenge->scope);
        return (HttpRequest){"GET",
                             arena_printf(arena, "%s%c%s", challenge->realm,
                                          strchr(challenge->realm, '?') ? '&' : '?', form.data)};
    }
    add_field(registry, &form, "grant_type", "refresh_token");
    add_field(registry, &form, "client_id", "fixture");
    add_field(registry, &form, "refresh_token", registry->credentials.refresh_token);
    HttpRequest request = {"POST", challenge->realm, .body = bytes_of_string(form.data),
                           .body_is_secret = true};
    LIST_ADD(arena, &request.headers, "Content-Type: application/x-www-form-urlencoded");
    return request;
}

static const char *authorization_of(Arena *arena, const char *scheme, const char *secret)
{
    return secret ? arena_printf(arena, "Authorization: %s %s", scheme, secret) : NULL;
}

static bool fetch_token(Registry *registry, const Challenge *challenge, HttpResponse *response,
                        Error *error)
{
    Arena *const arena = &registry->arena;
    if (!challenge->realm)
        return FAIL(error, STATUS_UNABLE, "%s asks for a token, and names no token service",
                    registry->host);
    if (!follow(registry, token_request(registry, challenge),
                http_origin(&registry->http, arena, challenge->realm),
                authorization_of(arena, "Basic", registry->credentials.basic), response, error) ||
        !judge(registry, response, error))
        return FAIL_WITHIN(error, "cannot get a token");

    AUTO(Json) json = json_loadb((const char *)response->body.data, response->body.size, 0, NULL);
    const char *token = json_get_text(json, "token");
    if (!token || !*token)
        token = json_get_text(json, "access_token");
    registry->authorization = authorization_of(arena, "Bearer", token);
    return token ||
           FAIL(error, STATUS_UNABLE, "the token service of %s gave no token", registry->host);
}

/* Answers the challenge in `response`, as far as there are credentials for it. */
static bool sign_in(Registry *registry, HttpResponse *response, Error *error)
{
    Arena *const arena = &registry->arena;
    const Challenge challenge = challenge_choose(arena, response->challenges);
    Credentials *const credentials = &registry->credentials;
    if (!credentials->origin && !credentials_find(arena, registry->host, credentials, error))
        return false;
    if (credentials->access_token)
        registry->authorization = authorization_of(arena, "Bearer", credentials->access_token);
    else if (challenge.kind == CHALLENGE_BEARER)
        return fetch_token(registry, &challenge, response, error);
    else if (challenge.kind == CHALLENGE_BASIC)
        registry->authorization = authorization_of(arena, "Basic", credentials->basic);
    return true;
}

bool registry_try(Registry *registry, HttpRequest request, HttpResponse *response, Error *error)
{
    const char *const before = registry->authorization;
    if (!follow(registry, request, registry->origin, before, response, error))
        return false;
    if (response->status == 401 && response->challenges.count > 0) {
        HttpResponse refusal = *response;
        if (!sign_in(registry, response, error))
            return false;
        *response = refusal;
        if (!string_equal(registry->authorization, before) &&
            !follow(registry, request, registry->origin, registry->authorization, response, error))
            return false;
    }
    return judge(registry, response, error);
}

bool registry_back_off(Registry *registry, const HttpResponse *response, unsigned *retried,
                       Error *error)
{
    if (!response->transient || *retried >= registry->options.retries)
        return false;
    const uint64_t asked = MIN(response->retry_after, (uint64_t)LONGEST_WAIT_MS) * 1000;
    const uint64_t doubled = (uint64_t)FIRST_WAIT_MS << MIN(*retried, 16U);
    const int wait = (int)MIN(MAX(asked, doubled), (uint64_t)LONGEST_WAIT_MS);
    ++*retried;
    log_line(registry->options.logger, LOG_WARNING, "%s; retry %u of %u in %.1f s", error->message,
             *retried, registry->options.retries, wait / 1000.0);

    AUTO(Fd) interrupt = interrupt_open();
    poll(&(struct pollfd){.fd = interrupt, .events = POLLIN}, 1, wait);
    return interrupt_check(error);
}

bool registry_send(Registry *registry, HttpRequest request, HttpResponse *response, Error *error)
{
    for (unsigned retried = 0; !registry_try(registry, request, response, error);)
        if (!registry_back_off(registry, response, &retried, error))
            return false;
    return true;
}
