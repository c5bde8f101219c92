#include "codeobj/extract.h"

#include "base/interrupt.h"
#include "base/parallel.h"
#include "codeobj/payload_reader.h"

#include <inttypes.h>
#include <openssl/evp.h>
#include <string.h>
#include <sys/param.h>

enum { PIECE_SIZE = 4 * 1024 * 1024 };

/* What happens side by side in one round: three jobs on the piece in hand, and the reading of the
 * next. The longest come first, so that few threads share them evenly. */
typedef enum { JOB_DIGEST, JOB_CHECK, JOB_READ, JOB_WRITE, JOB_COUNT } Job;

typedef struct {
    Arena arena;
    PayloadReader reader;
    uint64_t end;    /* of what has to be read: under a hash, all of the bundle */
    EVP_MD_CTX *md5; /* NULL if the bundle has no hash */
    Hasher *hasher;  /* may be NULL */
    Sink sink;
    uint8_t *buffers[2];
    Bytes next;   /* being read, into the first buffer */
    Bytes piece;  /* in hand, in the second */
    Bytes wanted; /* the part of it that belongs to the code */
    Error read_error;
    Error write_error;
} Extraction;

static void Extraction_cleanup(Extraction *extraction)
{
    EVP_MD_CTX_free(extraction->md5);
    PayloadReader_cleanup(&extraction->reader);
    Arena_cleanup(&extraction->arena);
}

static bool read_next(Extraction *work)
{
    work->next = (Bytes){work->buffers[0], MIN(work->end - work->reader.position, PIECE_SIZE)};
    return payload_reader_read(&work->reader, work->buffers[0], work->next.size, &work->read_error);
}

static void run_job(void *context, size_t job)
{
    Extraction *const work = context;
    if (job == JOB_DIGEST && work->hasher)
        hasher_add(work->hasher, work->wanted);
    else if (job == JOB_CHECK && work->md5)
        EVP_DigestUpdate(work->md5, work->piece.data, work->piece.size);
    else if (job == JOB_READ)
        read_next(work);
    else if (job == JOB_WRITE && work->wanted.size > 0)
        work->sink.write(work->sink.context, work->wanted, &work->write_error);
}

static void take_next(Extraction *work, const DeviceCode *code)
{
    uint8_t *const spare = work->buffers[1];
    work->buffers[1] = work->buffers[0];
    work->buffers[0] = spare;
    work->piece = work->next;

    const uint64_t start = work->reader.position - work->piece.size;
    const uint64_t from = MAX(start, code->offset);
    const uint64_t to = MIN(work->reader.position, code->offset + code->size);
    work->wanted = from < to ? (Bytes){work->piece.data + (from - start), to - from} : (Bytes){0};
}

static bool start(Extraction *work, const Container *container, const DeviceCode *code,
                  Error *error)
{
    payload_reader_open(&work->reader, container, code->bundle);
    const bool hashed = work->reader.compression != COMPRESSION_NONE;
    work->end = hashed ? work->reader.size : code->offset + code->size;
    for (size_t i = 0; i < COUNT_OF(work->buffers); i++)
        work->buffers[i] = ARENA_NEW(&work->arena, uint8_t, MIN(work->end, PIECE_SIZE));
    if (!hashed)
        return payload_reader_skip(&work->reader, code->offset, error);

    /* The hash guards against accidents only, so a FIPS policy has no reason to refuse it. */
    EVP_MD *const method = EVP_MD_fetch(NULL, "MD5", "-fips");
    work->md5 = allocated(EVP_MD_CTX_new());
    const bool started = method && EVP_DigestInit_ex(work->md5, method, NULL);
    EVP_MD_free(method);
    return started || FAIL(error, STATUS_UNABLE,
                           "cannot check the compressed bundle's hash: libcrypto offers no MD5");
}

static bool check_end(Extraction *work, const OffloadBundle *bundle, Error *error)
{
    uint64_t unused = 0;
    if (!payload_reader_finish(&work->reader, &unused, error))
        return false;
    if (unused > 0)
        return FAIL(error, STATUS_INVALID,
                    "the compressed bundle is damaged: %" PRIu64 " bytes follow its stream",
                    unused);

    uint8_t digest[EVP_MAX_MD_SIZE];
    EVP_DigestFinal_ex(work->md5, digest, NULL);
    const uint64_t hash = cursor_u64(&(Cursor){{digest, sizeof digest}});
    return hash == bundle->hash ||
           FAIL(error, STATUS_INVALID,
                "the compressed bundle is damaged: its contents have the hash %016" PRIx64
                ", and its header says %016" PRIx64 "; copy or download it again",
                hash, bundle->hash);
}

bool extract_stream(const Container *container, const DeviceCode *code, Hasher *hasher, Sink sink,
                    const Logger *logger, Error *error)
{
    AUTO(Extraction) work = {.hasher = hasher, .sink = sink};
    if (!start(&work, container, code, error))
        return FAIL_WITHIN(error, "%s", container->name);

    const uint64_t first = work.reader.position;
    const unsigned threads = work.end - first > PIECE_SIZE ? processor_count() : 1;
    for (read_next(&work); work.read_error.status == STATUS_OK && work.next.size > 0;) {
        log_progress(logger, "extracting", work.reader.position - first, work.end - first);
        take_next(&work, code);
        parallel_for(JOB_COUNT, threads, run_job, &work);
        if (work.write_error.status != STATUS_OK)
            return FAIL(error, work.write_error.status, "%s", work.write_error.message);
        if (!interrupt_check(error))
            return false;
    }
    if (work.read_error.status != STATUS_OK)
        return FAIL(error, work.read_error.status, "%s: %s", container->name,
                    work.read_error.message);
    return !work.md5 || check_end(&work, code->bundle, error) ||
           FAIL_WITHIN(error, "%s", container->name);
}

static bool append(void *context, Bytes piece, Error *error)
{
    (void)error;
    uint8_t **const end = context;
    *end = mempcpy(*end, piece.data, piece.size);
    return true;
}

bool extract_load(const Container *container, const DeviceCode *code, LoadedCode *loaded,
                  Error *error)
{
    if (!code->bundle || code->bundle->compression == COMPRESSION_NONE)
        return container_load(container, code, loaded, error);
    uint8_t *end = loaded_code_allocate(loaded, code->size, error);
    return end && extract_stream(container, code, NULL, (Sink){append, &end}, NULL, error);
}

void OpenBundle_cleanup(OpenBundle *open)
{
    LoadedCode_cleanup(&open->loaded);
    open->bundle = NULL;
}

bool extract_view(const Container *container, const DeviceCode *code, OpenBundle *open,
                  Bytes *bytes, Error *error)
{
    if (!code->bundle || code->bundle != open->bundle) {
        const DeviceCode whole = {
            .bundle = code->bundle,
            .size = code->bundle ? code->bundle->size : code->size,
        };
        mapping_release(&container->mapping, open->loaded.bytes);
        OpenBundle_cleanup(open);
        if (!extract_load(container, &whole, &open->loaded, error))
            return false;
        open->bundle = code->bundle;
    }
    *bytes = (Bytes){open->loaded.bytes.data + code->offset, code->size};
    return true;
}
