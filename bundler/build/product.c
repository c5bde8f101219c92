#include "build/product.h"

#include "base/interrupt.h"
#include "base/overwrite.h"
#include "base/path.h"
#include "codeobj/extract.h"

#include <sys/stat.h>
#include <unistd.h>

/* Between two looks at Ctrl-C. */
enum { CLONE_PIECE_SIZE = 32 * 1024 * 1024 };

/* A file system may stamp a change as this much earlier than it was: two seconds. */
static const Moment coarsest_tick = 2000000000;

void Product_cleanup(Product *product)
{
    Draft_cleanup(&product->draft);
    Arena_cleanup(&product->arena);
}

bool product_copy(Product *product, const char *file, Error *error)
{
    AUTO(Hasher) hasher = {.next = draft_sink(&product->draft)};
    if (!file_stream(file, hasher_sink(&hasher), error))
        return false;
    product->content = hasher_finish(&hasher);
    return true;
}

bool product_clone(Product *product, KnownFile file, const Logger *logger, Error *error)
{
    AUTO(Fd) source = -1;
    if (!file_open(file.path, &source, NULL, error))
        return false;

    Draft *const draft = &product->draft;
    uint64_t done = 0;
    while (done < file.content.size) {
        if (!interrupt_check(error))
            return false;
        const ssize_t count = copy_file_range(source, NULL, draft->fd, NULL, CLONE_PIECE_SIZE, 0);
        /* The kernel does not copy between all file systems. */
        if (count <= 0 && done == 0)
            return product_copy(product, file.path, error);
        if (count < 0)
            return FAIL_ERRNO(error, STATUS_UNABLE, "cannot write %s", draft->path);
        if (count == 0)
            break;
        done += (uint64_t)count;
        log_progress(logger, path_name(draft->path), done, file.content.size);
    }
    product->content = file.content;
    return (done == file.content.size &&
            !file_changed_since(file.path, file.since - coarsest_tick)) ||
           file_digest(draft->temporary, &product->content, error);
}

bool product_extract(Product *product, const Container *container, const DeviceCode *code,
                     const Logger *logger, Error *error)
{
    AUTO(Hasher) hasher = {0};
    if (!extract_stream(container, code, &hasher, draft_sink(&product->draft), logger, error))
        return false;
    product->content = hasher_finish(&hasher);
    return true;
}

/* Nothing is lost with a link, which is replaced and not followed, nor with the very same bytes. */
static bool check_place(const Product *product, Error *error)
{
    const Draft *const draft = &product->draft;
    struct stat status;
    Content there = {0};
    Error ignored;
    return lstat(draft->path, &status) != 0 || S_ISLNK(status.st_mode) ||
           overwrite_check(draft->path, file_kind(draft->temporary), error) ||
           (file_digest(draft->path, &there, &ignored) &&
            digest_equal(there.digest, product->content.digest));
}

bool product_commit(Product *product, Memo memo, Error *error)
{
    return check_place(product, error) &&
           memo_commit(memo, &product->draft, product->content, error);
}
