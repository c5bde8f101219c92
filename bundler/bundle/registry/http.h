/* One HTTP exchange, through a libcurl that is loaded only now. It follows no redirect. */
#pragma once

#include "base/file.h"
#include "base/list.h"
#include "base/logger.h"

/* Start it as `{0}`. It keeps its connections open between exchanges. */
typedef struct {
    struct Curl *curl;
    const char *ca_file;
    const Logger *logger;
} Http;
void Http_cleanup(Http *http);

/* `ca_file` holds the certificates to trust, and may be NULL. */
MUST_CHECK bool http_open(Http *http, const char *ca_file, const Logger *logger, Error *error);

/* A body that goes to a file. An exchange takes up where an earlier one broke off. */
typedef struct {
    Fd fd;
    const char *path;
    const char *name; /* for messages */
    uint64_t size;    /* the whole; any more is STATUS_UNTRUSTED */
    uint64_t received;
    const char *label; /* of its progress */
} Download;

typedef struct {
    const char *method;
    const char *url;
    Strings headers;     /* "Name: value" */
    Bytes body;          /* of a POST or a PUT */
    bool body_is_secret; /* so it may not be sent on after a redirect */
    const Fd *upload;    /* if set, the body is this file's first `body.size` bytes */
    Download *download;  /* if set, it takes the body of a 200 or a 206 */
} HttpRequest;

typedef struct {
    long status;
    Bytes body;           /* a NUL follows it */
    const char *location; /* made absolute; NULL if there is none */
    Strings challenges;   /* each WWW-Authenticate */
    uint64_t retry_after; /* seconds; 0 if there is none */
    bool transient;       /* the exchange failed as a busy or restarting server makes it fail */
} HttpResponse;

/* Fails if there is no whole response; its status is the caller's to judge. No message holds a
 * URL's path or query, since these can be secrets. */
MUST_CHECK bool http_exchange(Http *http, Arena *arena, const HttpRequest *request,
                              HttpResponse *response, Error *error);

/* "scheme://host:port", in lower case; NULL if this is no URL. */
const char *http_origin(const Http *http, Arena *arena, const char *url);
/* For a query or a form. */
const char *http_escape(const Http *http, Arena *arena, const char *value);
