#include "bundle/registry/curl.h"

#include "base/symbols.h"

#include <dlfcn.h>

#define FUNCTION(name) {"curl_" #name, offsetof(Curl, name)}

static const Symbol functions[] = {
    FUNCTION(easy_init),    FUNCTION(easy_reset),  FUNCTION(easy_setopt),   FUNCTION(easy_perform),
    FUNCTION(easy_getinfo), FUNCTION(easy_escape), FUNCTION(easy_strerror), FUNCTION(easy_cleanup),
    FUNCTION(url),          FUNCTION(url_set),     FUNCTION(url_get),       FUNCTION(url_cleanup),
    FUNCTION(free),
};

bool libcurl_load(Curl *curl, Error *error)
{
    /* The host's own knows its certificates and gets its fixes. `make dist` brings the other. */
    void *library = dlopen("libcurl.so.4", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        library = dlopen("$ORIGIN/../lib/fixture-curl/libcurl.so.4", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return FAIL(error, STATUS_UNABLE, "a registry needs libcurl; install libcurl4 (%s)",
                    dlerror());
    const char *const lacking = symbols_bind(library, functions, COUNT_OF(functions), curl);
    return !lacking ||
           FAIL(error, STATUS_UNABLE, "this libcurl lacks %s; 7.62 or later is needed", lacking);
}
