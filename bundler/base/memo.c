#include "base/memo.h"

#include "base/map.h"
#include "base/path.h"
#include "base/text.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

enum {
    SECOND = 1000000000,
    MOST_ROWS = 65536, /* several for each of 10,000 fixtures; past it, the oldest go */
    ANSWER_LIMIT = 4 * 1024 * 1024,
};

/* All zero for a name that is absent. It has no padding, so it is compared and hashed as bytes. */
typedef struct {
    uint64_t device, inode, size, mode;
    Moment modified, changed;
} Stamp;

/* The file of digests is a seal and then these, in order of device and inode, so that it is
 * searched as it was read. Only this machine reads it, so the byte order is ours. */
typedef struct {
    Stamp stamp;
    Digest digest;
    Moment learned;
} Row;

typedef LIST(Row) Rows;

typedef struct {
    pthread_mutex_t lock;
    bool done;
    Digest digest;
} Reading;

struct MemoState {
    Arena arena;
    const char *folder;
    uint8_t boot[40];
    Rows stored;
    pthread_mutex_t lock; /* for the two below */
    Map readings;
    Rows learned;
};

static Moment moment_of(struct timespec time)
{
    return (Moment)((uint64_t)time.tv_sec * SECOND + (uint64_t)time.tv_nsec);
}

static struct timespec time_of(Moment moment)
{
    return (struct timespec){.tv_sec = moment / SECOND, .tv_nsec = moment % SECOND};
}

Moment moment_now(void)
{
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    return moment_of(now);
}

static Stamp stamp_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return (Stamp){0};
    return (Stamp){status.st_dev,
                   status.st_ino,
                   (uint64_t)status.st_size,
                   status.st_mode,
                   moment_of(status.st_mtim),
                   moment_of(status.st_ctim)};
}

static bool stamp_equal(Stamp a, Stamp b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

/* Whether any change from `moment` on must give another stamp. The kernel's clock ticks every
 * 10 ms at worst; a file system that shows whole seconds may count in twos. */
static bool is_settled(Stamp stamp, Moment moment)
{
    const Moment tick = stamp.changed % SECOND == 0 ? (Moment)2 * SECOND : 0;
    return stamp.changed < moment - tick - SECOND / 20;
}

bool file_changed_since(const char *path, Moment moment)
{
    const Moment changed = stamp_of(path).changed;
    return changed > moment && changed <= moment_now();
}

/* A seal finds damage. It also covers this boot's id, because stamps mean nothing on another
 * machine, whose cache may be copied here, nor after a crash that lost a file's last writes. */
static Hasher start_seal(Memo memo, Bytes sealed)
{
    Hasher hasher = {0};
    hasher_add(&hasher, bytes_of_string("fixture " FIXTURE_VERSION));
    hasher_add(&hasher, (Bytes){memo->boot, sizeof memo->boot});
    hasher_add(&hasher, sealed);
    return hasher;
}

static Digest seal_of(Memo memo, Bytes sealed)
{
    AUTO(Hasher) hasher = start_seal(memo, sealed);
    return hasher_finish(&hasher).digest;
}

static bool read_sealed(Arena *arena, const char *path, uint64_t limit, Digest *seal, Bytes *sealed)
{
    Error ignored = {0};
    Bytes whole = {0};
    if (!file_read(arena, path, DIGEST_SIZE + limit, &whole, &ignored) ||
        !bytes_slice(whole, DIGEST_SIZE, whole.size - DIGEST_SIZE, sealed))
        return false;
    memcpy(seal->bytes, whole.data, DIGEST_SIZE);
    return true;
}

static bool write_sealed(const char *path, Digest seal, Bytes sealed)
{
    Error ignored = {0};
    AUTO(Draft) draft = {0};
    return draft_open(&draft, path, MODE_FILE, &ignored) &&
           draft_write(&draft, (Bytes){seal.bytes, DIGEST_SIZE}, &ignored) &&
           draft_write(&draft, sealed, &ignored) && draft_commit(&draft, &ignored);
}

static Rows load_rows(Memo memo)
{
    AUTO(Arena) scratch = {0};
    Digest seal;
    Bytes sealed = {0};
    if (!read_sealed(&scratch, path_join(&scratch, memo->folder, "digests"),
                     MOST_ROWS * sizeof(Row), &seal, &sealed) ||
        !digest_equal(seal, seal_of(memo, sealed)))
        return (Rows){0};
    const size_t count = sealed.size / sizeof(Row);
    Row *const rows = ARENA_NEW(&memo->arena, Row, count);
    memcpy(rows, sealed.data, count * sizeof(Row));
    return (Rows){rows, count, count};
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int by_file(const void *left, const void *right)
{
    const Stamp *const a = &((const Row *)left)->stamp, *const b = &((const Row *)right)->stamp;
    return a->device != b->device ? ORDER(a->device, b->device) : ORDER(a->inode, b->inode);
}

static int newest_first(const void *left, const void *right)
{
    return ORDER(((const Row *)right)->learned, ((const Row *)left)->learned);
}

static int by_file_newest_first(const void *left, const void *right)
{
    const int order = by_file(left, right);
    return order != 0 ? order : newest_first(left, right);
}

/* It reads the file again, to keep what other processes saved meanwhile. */
static void save_rows(Memo memo)
{
    Rows rows = load_rows(memo);
    for (size_t i = 0; i < memo->learned.count; i++)
        LIST_ADD(&memo->arena, &rows, memo->learned.items[i]);
    qsort(rows.items, rows.count, sizeof(Row), by_file_newest_first);

    size_t kept = 1;
    for (size_t i = 1; i < rows.count; i++)
        if (by_file(&rows.items[kept - 1], &rows.items[i]) != 0)
            rows.items[kept++] = rows.items[i];
    if (kept > MOST_ROWS) {
        qsort(rows.items, kept, sizeof(Row), newest_first);
        kept = MOST_ROWS;
        qsort(rows.items, kept, sizeof(Row), by_file);
    }
    const Bytes sealed = {(const uint8_t *)rows.items, kept * sizeof(Row)};
    write_sealed(path_join(&memo->arena, memo->folder, "digests"), seal_of(memo, sealed), sealed);
}

static bool read_boot_id(Memo memo)
{
    static const char path[] = "/proc/sys/kernel/random/boot_id";
    AUTO(Fd) fd = -1;
    Error ignored = {0};
    size_t got = 0;
    return file_open(path, &fd, NULL, &ignored) &&
           fd_read(fd, path, memo->boot, sizeof memo->boot, &got, &ignored) && got > 0;
}

Memo memo_open(const char *folder)
{
    Memo memo = allocated(calloc(1, sizeof *memo));
    pthread_mutex_init(&memo->lock, NULL);
    if (folder && read_boot_id(memo)) {
        memo->folder = path_join(&memo->arena, folder, "memo");
        memo->stored = load_rows(memo);
    }
    return memo;
}

void Memo_cleanup(Memo *memo)
{
    if (!*memo)
        return;
    if ((*memo)->folder && (*memo)->learned.count > 0)
        save_rows(*memo);
    Arena_cleanup(&(*memo)->arena);
    free(*memo);
    *memo = NULL;
}

static const Row *stored_row(Memo memo, Stamp stamp)
{
    if (memo->stored.count == 0)
        return NULL;
    const Row *const row = bsearch(&(Row){.stamp = stamp}, memo->stored.items, memo->stored.count,
                                   sizeof(Row), by_file);
    return row && stamp_equal(row->stamp, stamp) ? row : NULL;
}

static Reading *reading_of(Memo memo, Stamp stamp)
{
    AUTO(Arena) scratch = {0};
    const char *const key =
        arena_printf(&scratch, "%" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRId64 " %" PRId64,
                     stamp.inode, stamp.device, stamp.size, stamp.modified, stamp.changed);
    pthread_mutex_lock(&memo->lock);
    Reading *reading = map_get(&memo->readings, key);
    if (!reading) {
        reading = ARENA_NEW(&memo->arena, Reading, 1);
        pthread_mutex_init(&reading->lock, NULL);
        map_add(&memo->arena, &memo->readings, arena_string(&memo->arena, key), reading);
    }
    pthread_mutex_unlock(&memo->lock);
    return reading;
}

/* The caller holds the reading's lock. */
static void learn(Memo memo, Reading *reading, Stamp stamp, Digest digest)
{
    reading->digest = digest;
    reading->done = true;
    pthread_mutex_lock(&memo->lock);
    LIST_ADD(&memo->arena, &memo->learned, (Row){stamp, digest, moment_now()});
    pthread_mutex_unlock(&memo->lock);
}

bool memo_digest(Memo memo, const char *path, Content *content, Error *error)
{
    const Moment now = moment_now();
    const Stamp stamp = stamp_of(path);
    if (!memo || !S_ISREG(stamp.mode))
        return file_digest(path, content, error);
    const Row *const row = stored_row(memo, stamp);
    if (row) {
        *content = (Content){row->digest, stamp.size};
        return true;
    }

    Reading *const reading = reading_of(memo, stamp);
    pthread_mutex_lock(&reading->lock);
    *content = (Content){reading->digest, stamp.size};
    const bool ok = reading->done || file_digest(path, content, error);
    if (ok && !reading->done && is_settled(stamp, now) && content->size == stamp.size &&
        stamp_equal(stamp, stamp_of(path)))
        learn(memo, reading, stamp, content->digest);
    pthread_mutex_unlock(&reading->lock);
    return ok;
}

/* The file is too young for its ctime to vouch for it. So its mtime is set back, to a time that no
 * later write can give it. */
bool memo_commit(Memo memo, Draft *draft, Content content, Error *error)
{
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT},
                                     time_of(stamp_of(draft->temporary).modified - 1)};
    const bool dated = memo && memo->folder && futimens(draft->fd, times) == 0;
    const Stamp written = stamp_of(draft->temporary);
    if (!draft_commit(draft, error))
        return false;

    const Stamp stamp = stamp_of(draft->path);
    if (dated && stamp.inode == written.inode && stamp.modified == written.modified &&
        stamp.size == content.size) {
        Reading *const reading = reading_of(memo, stamp);
        pthread_mutex_lock(&reading->lock);
        learn(memo, reading, stamp, content.digest);
        pthread_mutex_unlock(&reading->lock);
    }
    return true;
}

/* An answer's file is a seal, then the answer and its witnesses, each with its NUL. The stamps
 * are in the seal alone, so one comparison finds both damage and change. */

static const char *answer_path(Arena *arena, Memo memo, const char *question)
{
    const Digest name = digest_of(bytes_of_string(question));
    return arena_printf(arena, "%s/answer-%s", memo->folder, digest_text(name).hex);
}

/* False if a witness is too young to vouch for what was seen at `asked`. */
static bool seal_answer(Memo memo, const char *question, Bytes sealed, Moment asked, Digest *seal)
{
    AUTO(Hasher) hasher = start_seal(memo, sealed);
    hasher_add(&hasher, bytes_of_string(question));
    const char *const text = (const char *)sealed.data;
    for (size_t at = strlen(text) + 1; at < sealed.size; at += strlen(text + at) + 1) {
        const Stamp stamp = stamp_of(text + at);
        if (!is_settled(stamp, asked))
            return false;
        hasher_add(&hasher, (Bytes){(const uint8_t *)&stamp, sizeof stamp});
    }
    *seal = hasher_finish(&hasher).digest;
    return true;
}

const char *memo_recall(Arena *arena, Memo memo, const char *question)
{
    AUTO(Arena) scratch = {0};
    Digest kept, current;
    Bytes sealed = {0};
    if (!memo || !memo->folder ||
        !read_sealed(&scratch, answer_path(&scratch, memo, question), ANSWER_LIMIT, &kept,
                     &sealed) ||
        !seal_answer(memo, question, sealed, moment_now(), &current) ||
        !digest_equal(kept, current))
        return NULL;
    return arena_string(arena, (const char *)sealed.data);
}

void memo_keep(Memo memo, const char *question, const char *answer, Strings witnesses, Moment asked)
{
    if (!memo || !memo->folder)
        return;
    AUTO(Arena) scratch = {0};
    Text text = text_new(&scratch);
    text_add_bytes(&text, answer, strlen(answer) + 1);
    for (size_t i = 0; i < witnesses.count; i++)
        text_add_bytes(&text, witnesses.items[i], strlen(witnesses.items[i]) + 1);

    const Bytes sealed = {(const uint8_t *)text.data, text.length};
    Digest seal;
    if (seal_answer(memo, question, sealed, asked, &seal))
        write_sealed(answer_path(&scratch, memo, question), seal, sealed);
}
