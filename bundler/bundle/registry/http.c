#include "bundle/registry/http.h"

#include "base/interrupt.h"
#include "base/text.h"
#include "bundle/registry/curl.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    BODY_LIMIT = 4 * 1024 * 1024, /* what registries allow a manifest */
    HEADERS_LIMIT = 256 * 1024,
    TRANSFER_BUFFER_SIZE = 512 * 1024,
    CONNECT_SECONDS = 30,
    STALL_SECONDS = 120,
};

void Http_cleanup(Http *http)
{
    if (http->curl && http->curl->handle)
        http->curl->easy_cleanup(http->curl->handle);
    free(http->curl);
    *http = (Http){0};
}

bool http_open(Http *http, const char *ca_file, const Logger *logger, Error *error)
{
    AUTO(Fd) readable = -1;
    *http = (Http){allocated(calloc(1, sizeof(Curl))), ca_file, logger};
    if ((ca_file && !file_open(ca_file, &readable, NULL, error)) ||
        !libcurl_load(http->curl, error))
        return false;
    http->curl->handle = http->curl->easy_init();
    return http->curl->handle || FAIL(error, STATUS_UNABLE, "libcurl cannot start");
}

static char *adopted(const Curl *curl, Arena *arena, char *string)
{
    char *const copy = string ? arena_string(arena, string) : NULL;
    curl->free(string);
    return copy;
}

/* One part of `url`, which is relative to `base` if that is not NULL. */
static char *url_part(const Curl *curl, Arena *arena, const char *base, const char *url,
                      CURLUPart part)
{
    CURLU *const parsed = allocated(curl->url());
    char *value = NULL;
    if ((!base || curl->url_set(parsed, CURLUPART_URL, base, 0) == CURLUE_OK) &&
        curl->url_set(parsed, CURLUPART_URL, url, 0) == CURLUE_OK)
        curl->url_get(parsed, part, &value, part == CURLUPART_PORT ? CURLU_DEFAULT_PORT : 0);
    curl->url_cleanup(parsed);
    return adopted(curl, arena, value);
}

const char *http_origin(const Http *http, Arena *arena, const char *url)
{
    const char *const scheme = url_part(http->curl, arena, NULL, url, CURLUPART_SCHEME);
    const char *const host = url_part(http->curl, arena, NULL, url, CURLUPART_HOST);
    const char *const port = url_part(http->curl, arena, NULL, url, CURLUPART_PORT);
    if (!scheme || !host || !port)
        return NULL;
    char *const origin = arena_printf(arena, "%s://%s:%s", scheme, host, port);
    for (char *at = origin; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return origin;
}

const char *http_escape(const Http *http, Arena *arena, const char *value)
{
    const Curl *const curl = http->curl;
    return adopted(curl, arena, allocated(curl->easy_escape(curl->handle, value, 0)));
}

/* What libcurl's callbacks share. */
typedef struct {
    const Http *http;
    Arena *arena;
    const HttpRequest *request;
    HttpResponse *response;
    Error *error;
    bool failed; /* a callback has filled the error */
    Text body;
    size_t header_bytes;
    uint64_t sent;
    bool receiving;
} Exchange;

static long status_so_far(const Exchange *exchange)
{
    const Curl *const curl = exchange->http->curl;
    long status = 0;
    curl->easy_getinfo(curl->handle, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

/* The value of a header line, if it has that name. */
static const char *header_value(Arena *arena, const char *line, const char *name)
{
    const size_t length = strlen(name);
    const bool named = strncasecmp(line, name, length) == 0 && line[length] == ':';
    return named ? string_trim(arena, line + length + 1) : NULL;
}

static size_t take_header(const char *data, size_t unit, size_t size, void *context)
{
    (void)unit;
    Exchange *const exchange = context;
    Arena *const arena = exchange->arena;
    HttpResponse *const response = exchange->response;
    exchange->header_bytes += size;
    if (exchange->header_bytes > HEADERS_LIMIT) {
        exchange->failed =
            !FAIL(exchange->error, STATUS_UNABLE, "the response's headers never end");
        return 0;
    }

    const char *const line = arena_copy(arena, data, size);
    const char *const location = header_value(arena, line, "Location");
    const char *const challenge = header_value(arena, line, "WWW-Authenticate");
    const char *const delay = header_value(arena, line, "Retry-After");
    if (location)
        response->location =
            url_part(exchange->http->curl, arena, exchange->request->url, location, CURLUPART_URL);
    if (challenge)
        LIST_ADD(arena, &response->challenges, challenge);
    if (delay && !string_to_u64(delay, &response->retry_after))
        response->retry_after = 0;
    return size;
}

static bool download_piece(Exchange *exchange, Bytes piece, Error *error)
{
    Download *const download = exchange->request->download;
    /* A server may ignore our Range, and send all again. */
    if (!exchange->receiving && status_so_far(exchange) == 200) {
        download->received = 0;
        lseek(download->fd, 0, SEEK_SET);
    }
    exchange->receiving = true;
    if (piece.size > download->size - download->received)
        return FAIL(error, STATUS_UNTRUSTED,
                    "the registry sends more than the %" PRIu64 " bytes that it announced",
                    download->size);
    download->received += piece.size;
    log_progress(exchange->http->logger, download->label, download->received, download->size);
    return fd_write(download->fd, download->name, piece, error);
}

static bool keep_piece(Exchange *exchange, Bytes piece, Error *error)
{
    if (exchange->body.length + piece.size > BODY_LIMIT)
        return FAIL(error, STATUS_UNABLE, "the response is past the limit of 4 MiB");
    text_add_bytes(&exchange->body, piece.data, piece.size);
    return true;
}

static size_t take_body(const char *data, size_t unit, size_t size, void *context)
{
    (void)unit;
    Exchange *const exchange = context;
    const long status = status_so_far(exchange);
    const Bytes piece = {(const uint8_t *)data, size};
    const bool downloads = exchange->request->download && (status == 200 || status == 206);
    exchange->failed = !(downloads ? download_piece : keep_piece)(exchange, piece, exchange->error);
    return exchange->failed ? 0 : size;
}

static bool upload_piece(Exchange *exchange, char *buffer, size_t size, Error *error)
{
    const HttpRequest *const request = exchange->request;
    if (pread(*request->upload, buffer, size, (off_t)exchange->sent) != (ssize_t)size)
        return FAIL(error, STATUS_UNABLE, "the file shrank, or cannot be read any more");
    log_progress(exchange->http->logger, "pushing", exchange->sent + size, request->body.size);
    return true;
}

static size_t give_body(char *buffer, size_t unit, size_t count, void *context)
{
    Exchange *const exchange = context;
    const HttpRequest *const request = exchange->request;
    const size_t size = MIN(unit * count, request->body.size - exchange->sent);
    if (request->upload)
        exchange->failed = !upload_piece(exchange, buffer, size, exchange->error);
    else if (size > 0)
        memcpy(buffer, request->body.data + exchange->sent, size);
    exchange->sent += size;
    return exchange->failed ? CURL_READFUNC_ABORT : size;
}

/* libcurl starts over when a connection that it kept turns out to be closed. */
static int seek_body(void *context, curl_off_t offset, int whence)
{
    (void)whence;
    ((Exchange *)context)->sent = (uint64_t)offset;
    return CURL_SEEKFUNC_OK;
}

static int heed_interrupt(void *context, curl_off_t to_receive, curl_off_t received,
                          curl_off_t to_send, curl_off_t sent)
{
    (void)to_receive, (void)received, (void)to_send, (void)sent;
    Exchange *const exchange = context;
    exchange->failed = exchange->failed || !interrupt_check(exchange->error);
    return exchange->failed;
}

static struct curl_slist *header_list(Arena *arena, const HttpRequest *request)
{
    Strings headers = {0};
    strings_add_all(arena, &headers, request->headers);
    if (request->download && request->download->received > 0)
        LIST_ADD(arena, &headers,
                 arena_printf(arena, "Range: bytes=%" PRIu64 "-", request->download->received));
    struct curl_slist *list = NULL;
    for (size_t i = headers.count; i-- > 0;) {
        struct curl_slist *const node = ARENA_NEW(arena, struct curl_slist, 1);
        *node = (struct curl_slist){arena_string(arena, headers.items[i]), list};
        list = node;
    }
    return list;
}

static void configure(Exchange *exchange, char *cause)
{
    const HttpRequest *const request = exchange->request;
    CURL *const handle = exchange->http->curl->handle;
    __typeof__(curl_easy_setopt) *const set = exchange->http->curl->easy_setopt;
    exchange->http->curl->easy_reset(handle);

    set(handle, CURLOPT_URL, request->url);
    set(handle, CURLOPT_CUSTOMREQUEST, request->method);
    set(handle, CURLOPT_NOBODY, (long)string_equal(request->method, "HEAD"));
    if (string_equal(request->method, "POST") || string_equal(request->method, "PUT")) {
        set(handle, CURLOPT_UPLOAD, 1L);
        set(handle, CURLOPT_INFILESIZE_LARGE, (curl_off_t)request->body.size);
    }
    set(handle, CURLOPT_HTTPHEADER, header_list(exchange->arena, request));
    set(handle, CURLOPT_USERAGENT, "fixture/" FIXTURE_VERSION);
    if (exchange->http->ca_file)
        set(handle, CURLOPT_CAINFO, exchange->http->ca_file);

    set(handle, CURLOPT_NOSIGNAL, 1L);
    set(handle, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    set(handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(handle, CURLOPT_LOW_SPEED_TIME, (long)STALL_SECONDS);
    set(handle, CURLOPT_BUFFERSIZE, (long)TRANSFER_BUFFER_SIZE);
    set(handle, CURLOPT_UPLOAD_BUFFERSIZE, (long)TRANSFER_BUFFER_SIZE);
    set(handle, CURLOPT_ERRORBUFFER, cause);

    set(handle, CURLOPT_HEADERFUNCTION, take_header);
    set(handle, CURLOPT_HEADERDATA, exchange);
    set(handle, CURLOPT_WRITEFUNCTION, take_body);
    set(handle, CURLOPT_WRITEDATA, exchange);
    set(handle, CURLOPT_READFUNCTION, give_body);
    set(handle, CURLOPT_READDATA, exchange);
    set(handle, CURLOPT_SEEKFUNCTION, seek_body);
    set(handle, CURLOPT_SEEKDATA, exchange);
    set(handle, CURLOPT_XFERINFOFUNCTION, heed_interrupt);
    set(handle, CURLOPT_XFERINFODATA, exchange);
    set(handle, CURLOPT_NOPROGRESS, 0L);
}

static bool is_transient(CURLcode code)
{
    static const CURLcode transient[] = {
        CURLE_COULDNT_CONNECT, CURLE_OPERATION_TIMEDOUT, CURLE_GOT_NOTHING, CURLE_SEND_ERROR,
        CURLE_RECV_ERROR,      CURLE_PARTIAL_FILE,       CURLE_HTTP2,       CURLE_HTTP2_STREAM,
    };
    for (size_t i = 0; i < COUNT_OF(transient); i++)
        if (code == transient[i])
            return true;
    return false;
}

static const char *advice_on(CURLcode code)
{
    if (code == CURLE_PEER_FAILED_VERIFICATION)
        return "; for a private CA, give its certificate with --ca-file";
    return code == CURLE_SSL_CONNECT_ERROR ? "; for a registry without TLS, give --plain-http" : "";
}

bool http_exchange(Http *http, Arena *arena, const HttpRequest *request, HttpResponse *response,
                   Error *error)
{
    const Curl *const curl = http->curl;
    *response = (HttpResponse){0};
    for (size_t i = 0; i < request->headers.count; i++)
        if (strpbrk(request->headers.items[i], "\r\n"))
            return FAIL(error, STATUS_INVALID, "a token or password has a line break in it");

    char *const cause = ARENA_NEW(arena, char, CURL_ERROR_SIZE);
    Exchange exchange = {http, arena, request, response, error, .body = text_new(arena)};
    configure(&exchange, cause);
    const CURLcode code = curl->easy_perform(curl->handle);
    response->status = status_so_far(&exchange);
    response->body = (Bytes){(const uint8_t *)exchange.body.data, exchange.body.length};
    curl->easy_reset(curl->handle);
    if (exchange.failed)
        return false;

    response->transient = is_transient(code);
    return code == CURLE_OK ||
           FAIL(error, STATUS_UNABLE, "%s: %s%s", http_origin(http, arena, request->url),
                *cause ? cause : curl->easy_strerror(code), advice_on(code));
}
