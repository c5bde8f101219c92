/* Requests to one repository of a registry, with sign-in, redirects and retries. */
#pragma once

#include "base/reference.h"
#include "bundle/registry/credentials.h"
#include "bundle/registry/http.h"

enum { REGISTRY_DEFAULT_RETRIES = 4 };

typedef struct {
    bool plain_http;
    const char *ca_file; /* NULL trusts the system's authorities */
    unsigned retries;    /* of each request */
    const Logger *logger;
} RegistryOptions;

/* Start it as `{0}`. */
typedef struct {
    Arena arena;
    Http http;
    RegistryOptions options;
    const char *host;
    const char *repository;
    const char *origin; /* the only one that is shown `authorization` */
    const char *base;   /* the URL of the repository, with a closing slash */
    const char *scope;
    Credentials credentials;   /* looked for only once the registry asks */
    const char *authorization; /* a whole header, or NULL */
} Registry;
void Registry_cleanup(Registry *registry);

/* Contacts nobody yet. `actions` is "pull" or "pull,push". */
MUST_CHECK bool registry_open(Registry *registry, const RegistryReference *reference,
                              const char *actions, const RegistryOptions *options, Error *error);
/* A second connection, for another thread, that is signed in as the first is. The first must
 * outlive it, and be idle meanwhile. */
MUST_CHECK bool registry_open_beside(Registry *registry, const Registry *first, Error *error);
/* The URL of "blobs/DIGEST" or the like. */
const char *registry_url(Registry *registry, const char *kind, const char *name);

/* Signs in if asked to, and follows redirects. Anything but a 2xx is STATUS_UNABLE, in the
 * registry's own words; `response` tells which it was. It lives as long as the registry. */
MUST_CHECK bool registry_try(Registry *registry, HttpRequest request, HttpResponse *response,
                             Error *error);
/* After a failure: if it may pass by itself and tries are left, waits, counts one and says yes. */
bool registry_back_off(Registry *registry, const HttpResponse *response, unsigned *retried,
                       Error *error);
/* registry_try, as often as registry_back_off allows. */
MUST_CHECK bool registry_send(Registry *registry, HttpRequest request, HttpResponse *response,
                              Error *error);
