/* A fixture's bytes, in a draft beside its path. They get that path only once they are judged. */
#pragma once

#include "base/draft.h"
#include "base/logger.h"
#include "base/memo.h"
#include "codeobj/container.h"
#include "rocm/lookups.h"

/* Start it as `{0}`, and open its draft. Each function below fills the draft and sets `content`. */
typedef struct {
    Draft draft;
    Content content;
    ToolFiles used; /* the toolchain's headers and libraries that went into it */
    Arena arena;
    Lookups lookups; /* in that arena */
} Product;
void Product_cleanup(Product *product);

MUST_CHECK bool product_copy(Product *product, const char *file, Error *error);

/* A file, and the content that it was found to have some time after `since`. */
typedef struct {
    const char *path;
    Content content;
    Moment since;
} KnownFile;

/* The same, but the kernel copies, and a file that has not changed is not hashed again. */
MUST_CHECK bool product_clone(Product *product, KnownFile file, const Logger *logger, Error *error);

MUST_CHECK bool product_extract(Product *product, const Container *container,
                                const DeviceCode *code, const Logger *logger, Error *error);

/* Gives the draft its name, unless that would cost a key or a lock. `memo` may be NULL. */
MUST_CHECK bool product_commit(Product *product, Memo memo, Error *error);
