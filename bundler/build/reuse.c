#include "build/reuse.h"

#include "base/interrupt.h"
#include "base/path.h"
#include "base/text.h"
#include "build/cache.h"

#include <string.h>
#include <sys/stat.h>

/* A cache may be shared with releases whose entries hold less. */
enum { ENTRY_FORMAT = 2 };

/* With its NUL, so that no two lists of words run together alike. */
static void hash_word(Hasher *hasher, const char *word)
{
    hasher_add(hasher, (Bytes){(const uint8_t *)word, strlen(word) + 1});
}

static void hash_count(Hasher *hasher, size_t count)
{
    AUTO(Arena) arena = {0};
    hash_word(hasher, arena_printf(&arena, "%zu", count));
}

static void hash_files(Hasher *hasher, RecordFiles files)
{
    hash_count(hasher, files.count);
    for (size_t i = 0; i < files.count; i++) {
        hash_word(hasher, files.items[i].name);
        hash_word(hasher, digest_text(files.items[i].content.digest).hex);
    }
}

/* All that is known to go in before the compiler runs. The fixture's name is not part of it. */
static Digest key_of(const Job *job)
{
    const RecordFixture *const made = job->made;
    AUTO(Hasher) hasher = {0};
    hash_count(&hasher, ENTRY_FORMAT);
    hash_word(&hasher, made->kind);
    hash_count(&hasher, made->command.count);
    for (size_t i = 0; i < made->command.count; i++)
        hash_word(&hasher, made->command.items[i]);
    hash_files(&hasher, made->inputs);
    hash_files(&hasher, made->outside);
    if (record_is_command(made))
        hash_word(&hasher, made->path);
    if (fixture_is_staged(job->fixture))
        hash_word(&hasher, job->session->manifest->mount);
    if (job->identity) {
        hash_word(&hasher, job->identity->location);
        hash_word(&hasher, digest_text(job->identity->digest).hex);
    }
    return hasher_finish(&hasher).digest;
}

static Record record_with_only(Arena *arena, Record record, RecordFixture *fixture)
{
    Record only = record;
    only.fixtures = (RecordFixtures){0};
    only.by_name = (Map){0};
    record_add(arena, &only, fixture);
    return only;
}

/* Loads an entry, as if its fixture had the job's name. */
static bool load_entry(Arena *arena, const Job *job, Digest key, Record *entry, Lookups *lookups)
{
    if (!cache_load_entry(arena, job->session->cache, key, entry, lookups))
        return false;
    entry->fixtures.items[0]->name = job->fixture->name;
    *entry = record_with_only(arena, *entry, entry->fixtures.items[0]);
    return true;
}

/* The files that an entry read, as they are now. One that is gone has no digest. */
static ToolFiles used_now(Arena *arena, const Job *job, const Record *entry)
{
    if (!job->identity)
        return (ToolFiles){0};
    const ToolFiles files = record_used(arena, entry->fixtures.items[0]);
    for (size_t i = 0; i < files.count; i++)
        if (!toolchain_file_content(job->session->toolchain, files.items[i].name,
                                    &files.items[i].content))
            files.items[i].content = (Content){0};
    return files;
}

/* What has changed since an entry was made, or NULL. */
static const char *changes_since(Arena *arena, const Job *job, const Record *entry, ToolFiles used)
{
    RecordFixture planned = *job->made;
    planned.compiled = job->identity != NULL;
    LIST_ADD(arena, &planned.used, used);
    const Record now = record_with_only(arena, job->record, &planned);
    const Causes causes =
        record_causes(arena, (RecordSide){entry}, (RecordSide){&now, "now"}, planned.name);
    return causes.count > 0 ? causes_text(job->arena, causes) : NULL;
}

static bool has_namesake(ToolFiles files, const char *name)
{
    for (size_t i = 0; i < files.count; i++)
        if (string_equal(path_name(files.items[i].name), path_name(name)))
            return true;
    return false;
}

/* How a search of the toolchain would now end otherwise, or NULL. */
static const char *other_finds(const Job *job, const Lookups *lookups, ToolFiles used)
{
    const char *const come = build_session_first_file(job->session, lookups->absent, true);
    if (come)
        return arena_printf(job->arena, "%s %s", come,
                            has_namesake(used, come) ? "now hides a file that it read"
                                                     : "has appeared where it looked for one");
    const char *const gone = build_session_first_file(job->session, lookups->present, false);
    return gone ? arena_printf(job->arena, "%s is gone", gone) : NULL;
}

static const char *why_no_entry(Job *job, Digest key)
{
    AUTO(Arena) arena = {0};
    Digest latest = {0};
    if (!cache_load_latest(job->session->cache, job->output, &latest))
        return "it is not in the cache";
    if (digest_equal(latest, key))
        return "its entry in the cache is damaged or gone";
    if (!load_entry(job->arena, job, latest, &job->previous, &(Lookups){0})) {
        job->previous = (Record){0};
        return "it is not in the cache";
    }
    const char *const changes =
        changes_since(&arena, job, &job->previous, used_now(&arena, job, &job->previous));
    return changes ? changes : "the toolchain's settings changed";
}

/* NULL if the file at the fixture's path is this very one. */
static const char *why_not_in_place(const Job *job, Content wanted, const char *if_other)
{
    struct stat status;
    if (lstat(job->output, &status) != 0)
        return "it is missing";
    Content found = {0};
    Error ignored;
    if (!S_ISREG(status.st_mode) || (uint64_t)status.st_size != wanted.size ||
        !memo_digest(job->session->memo, job->output, &found, &ignored) ||
        !digest_equal(found.digest, wanted.digest))
        return if_other;
    return (status.st_mode & S_IXUSR) != (job->made->mode & S_IXUSR) ? "its mode is wrong" : NULL;
}

/* A failure to write is left for the making to report. */
static const char *restore(const Job *job, Product *product)
{
    AUTO(Arena) arena = {0};
    const Digest wanted = product->content.digest;
    const char *const object = cache_find_object(&arena, job->session->cache, wanted);
    Error ignored;
    if (!object)
        return "the cache no longer has its bytes";
    if (!draft_open(&product->draft, job->output, job->made->mode | MODE_EXACT, &ignored) ||
        !product_copy(product, object, &ignored))
        return "it cannot be copied from the cache";
    return digest_equal(product->content.digest, wanted) ? NULL
                                                         : "its copy in the cache is damaged";
}

static const char *find_by_entry(Job *job, Product *product)
{
    AUTO(Arena) arena = {0};
    const Digest key = key_of(job);
    Record entry = {0};
    if (!load_entry(&product->arena, job, key, &entry, &product->lookups))
        return why_no_entry(job, key);
    const ToolFiles used = used_now(&arena, job, &entry);
    const char *const changes = changes_since(&arena, job, &entry, used);
    if (changes)
        return changes;
    const char *const news = other_finds(job, &product->lookups, used);
    if (news)
        return news;

    /* What only its making would show. */
    if (record_is_command(job->made)) {
        job->made->mode = entry.fixtures.items[0]->mode;
        job->made->compiled = job->identity && entry.fixtures.items[0]->compiled;
    }
    product->content = entry.fixtures.items[0]->content;
    product->used = tool_files_copy(job->arena, used);
    const char *const why = why_not_in_place(job, product->content, "another file is in its place");
    return why && job->builder->keeping == KEEP_BYTES ? restore(job, product) : why;
}

const char *reuse_find(Job *job, Product *product)
{
    if (job->builder->keeping == KEEP_NOTHING) {
        product->content = job->source.content;
        return why_not_in_place(job, product->content, "it differs from its source");
    }
    if (!job->session->cache)
        return job->session->options->isolated ? "there is no cache" : "--no-sandbox uses no cache";
    /* A first build starts to compile at once. A toolchain that fails is reported by the making. */
    Error ignored;
    if (!cache_has_entries(job->session->cache) || !job_identify(job, &ignored))
        return "it is not in the cache";
    return find_by_entry(job, product);
}

/* The bytes go first, so that an entry that is seen has them. */
static bool remember(const Job *job, const Product *product, bool is_new, Error *error)
{
    AUTO(Arena) arena = {0};
    const char *const cache = job->session->cache;
    const Digest key = key_of(job);
    const Digest digest = job->made->content.digest;
    const bool lacks_bytes = job->builder->keeping == KEEP_BYTES &&
                             (is_new || !cache_find_object(&arena, cache, digest));
    if ((lacks_bytes && !cache_store_object(cache, job->output, digest, error)) ||
        (is_new && !cache_store_entry(cache, key, &job->record, &product->lookups, error)))
        return false;
    /* A cache that is only read need not be writable. */
    return cache_store_latest(cache, job->output, key, error) || !is_new;
}

void reuse_remember(const Job *job, const Product *product, bool is_new)
{
    BuildSession *const session = job->session;
    Error error;
    if (!session->cache || job->builder->keeping == KEEP_NOTHING ||
        remember(job, product, is_new, &error))
        return;
    if (!interrupt_is_pending() && !atomic_exchange(&session->cache_refused, true))
        log_line(job->logger, LOG_WARNING, "results are not being cached: %s", error.message);
}
