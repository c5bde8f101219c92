#include "manifest/reader.h"

#include "base/path.h"
#include "base/text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool read_path_text(Field field, const char **text, Error *error)
{
    if (!field_line(field, text, error))
        return false;
    if (strlen(*text) > MANIFEST_PATH_LIMIT)
        return FAIL_AT(error, field.node->position,
                       "this path is longer than the limit of %d bytes", MANIFEST_PATH_LIMIT);
    if (strchr(*text, '\\'))
        return FAIL_AT(error, field.node->position,
                       "\"%s\" holds a backslash; separate folders with /", *text);
    return true;
}

bool check_components(const char *path, Position position, Error *error)
{
    unsigned levels = 0;
    for (const char *name = path; *name; name += strspn(name, "/")) {
        const size_t length = strcspn(name, "/");
        if (++levels > MANIFEST_LEVEL_LIMIT)
            return FAIL_AT(error, position, "this path is deeper than the limit of %d levels",
                           MANIFEST_LEVEL_LIMIT);
        if (length > NAME_MAX)
            return FAIL_AT(error, position, "a file's name may have at most %d bytes", NAME_MAX);
        /* A manifest from elsewhere must neither plant a hook nor publish a token. */
        if (length == strlen(".git") && strncasecmp(name, ".git", length) == 0)
            return FAIL_AT(error, position, "\"%s\" is git's own, and may not be used", path);
        name += length;
    }
    return true;
}

bool read_path_or_folder(Reader *reader, Field field, const char *base, const char **path,
                         Error *error)
{
    const char *text = NULL;
    if (!read_path_text(field, &text, error))
        return false;

    const Position position = field.node->position;
    *path = path_is_plain(text) ? text : path_normalize(reader->arena, text);
    if (text[0] == '/')
        return FAIL_AT(error, position,
                       "\"%s\" is absolute; a path is relative to %s, and stays inside it", text,
                       base);
    if (!path_is_plain(*path) && !string_equal(*path, "."))
        return FAIL_AT(error, position, "\"%s\" leaves %s; every path stays inside it", text, base);
    return check_components(*path, position, error);
}

bool read_path(Reader *reader, Field field, const char *base, const char **path, Error *error)
{
    if (!field.node)
        return true;
    if (!read_path_or_folder(reader, field, base, path, error))
        return false;
    const char *const text = field.node->text;
    return (!string_equal(*path, ".") && !string_ends_with(text, "/")) ||
           FAIL_AT(error, field.node->position, "\"%s\" names a folder; name a file", text);
}

void declare_input(Reader *reader, Claim claim)
{
    if (map_has(&reader->manifest->mentions, claim.path))
        return;
    Position *const position = ARENA_NEW(reader->arena, Position, 1);
    *position = claim.position;
    map_add(reader->arena, &reader->manifest->mentions, claim.path, position);
    LIST_ADD(reader->arena, &reader->claims, claim);
}

bool read_input(Reader *reader, Field field, const char **path, Error *error)
{
    if (!read_path(reader, field, "the root", path, error))
        return false;
    if (field.node)
        declare_input(reader, (Claim){*path, field.node->position});
    return true;
}

static const char *system_folder_overlapping(const char *mount)
{
    static const char *const closed[] = {
        "/usr", "/bin",  "/sbin", "/lib",  "/lib32", "/lib64",    "/libx32",
        "/etc", "/boot", "/dev",  "/proc", "/sys",   "/opt/rocm", "/run/fixture",
    };
    /* CI keeps checkouts below these, so a mount may lie there, but may not replace them. */
    static const char *const shared[] = {"/tmp", "/var"};

    for (size_t i = 0; i < COUNT_OF(closed); i++) {
        if (path_is_within(mount, closed[i]) || path_is_within(closed[i], mount))
            return closed[i];
    }
    for (size_t i = 0; i < COUNT_OF(shared); i++) {
        if (string_equal(mount, shared[i]))
            return shared[i];
    }
    return NULL;
}

bool read_mount(Reader *reader, Field field, Error *error)
{
    const char *text = NULL;
    if (!field.node)
        return true;
    if (!read_path_text(field, &text, error))
        return false;
    if (text[0] != '/')
        return field_mismatch(field, "an absolute path, such as /build", error);

    reader->manifest->mount = path_normalize(reader->arena, text);
    const char *const folder = system_folder_overlapping(reader->manifest->mount);
    return !folder ||
           FAIL_AT(error, field.node->position,
                   "the mount \"%s\" overlaps the system folder %s; choose another, such as /build",
                   text, folder);
}

/* Where `path` really is, relative to the root. It takes one system call for most files, since
 * `folders` remembers where each folder led. */
static bool follow_links(Arena *arena, const char *root, Map *folders, const Claim *claim,
                         const char **real, Error *error)
{
    const char *const folder = path_parent(arena, claim->path);
    char *real_folder = map_get(folders, folder);
    const char *file = NULL;
    if (!real_folder) {
        if (!path_resolve_within(arena, root, folder, &file, error))
            return false;
        real_folder = arena_string(arena, file);
        map_add(arena, folders, folder, real_folder);
    }

    file = path_join(arena, real_folder, path_name(claim->path));
    struct stat status = {0};
    if (lstat(file, &status) == 0 && S_ISLNK(status.st_mode) &&
        !path_resolve_within(arena, root, claim->path, &file, error))
        return false;
    if (S_ISDIR(status.st_mode))
        return FAIL(error, STATUS_INVALID, "\"%s\" is a folder; name a file", claim->path);
    *real = file + strlen(root) + (file[strlen(root)] == '/');
    return true;
}

/* A path that passes through a link also claims the place that it leads to. */
static bool claim_link_targets(Reader *reader, Error *error)
{
    AUTO(Arena) scratch = {0};
    Map folders = {0};
    for (size_t i = 0, count = reader->claims.count; i < count; i++) {
        Claim claim = reader->claims.items[i];
        const char *real = NULL;
        if (!follow_links(&scratch, reader->manifest->root, &folders, &claim, &real, error))
            return FAIL_WITHIN_AT(error, claim.position);
        if (!string_equal(real, claim.path)) {
            if (!check_components(real, claim.position, error))
                return false;
            claim.path = arena_string(reader->arena, real);
            LIST_ADD(reader->arena, &reader->claims, claim);
        }
    }
    return true;
}

static bool comes_before(Position a, Position b)
{
    return a.line != b.line ? a.line < b.line : a.column < b.column;
}

static int compare_claims(const void *left, const void *right)
{
    const Claim *const a = left;
    const Claim *const b = right;
    const int order = path_compare(a->path, b->path);
    if (order != 0)
        return order;
    return comes_before(b->position, a->position) - comes_before(a->position, b->position);
}

/* `inner` has the path of `outer`, or one below it. */
static bool check_overlap(const Claim *outer, const Claim *inner, Error *error)
{
    const bool inner_first = comes_before(inner->position, outer->position);
    const Claim *const first = inner_first ? inner : outer;
    const Claim *const second = inner_first ? outer : inner;

    if (outer->may_be_folder && !string_equal(outer->path, inner->path))
        return true;
    if (first->reserved)
        return FAIL_AT(error, second->position, "\"%s\" collides with %s; choose another path",
                       second->path, first->reserved);
    if (!string_equal(outer->path, inner->path))
        return FAIL_AT(error, second->position,
                       "\"%s\" cannot be both a file and the folder of \"%s\"; see line %u too",
                       outer->path, inner->path, first->position.line);
    if (first->writer && second->writer)
        return FAIL_AT(error, second->position,
                       "the fixtures \"%s\" (line %u) and \"%s\" have the same path, \"%s\"",
                       first->writer->name, first->position.line, second->writer->name,
                       first->path);

    const Claim *const output = first->writer ? first : second;
    const Claim *const source = first->writer ? second : first;
    return !output->writer ||
           FAIL_AT(error, output->position,
                   "the fixture \"%s\" would overwrite \"%s\", which line %u names as a source; "
                   "give it another path, or have that line read it as {path_of: %s}",
                   output->writer->name, output->path, source->position.line, output->writer->stem);
}

/* These have no position, and so come before every other claim to their path. */
static void reserve(Reader *reader, const char *path, const char *what)
{
    LIST_ADD(reader->arena, &reader->claims, (Claim){.path = path, .reserved = what});
}

static const char index_path[] = "index.dsse.json";
static const char sums_path[] = "SHA256SUMS";

void spare_own_files(Reader *reader)
{
    const char *const path = reader->manifest->path;
    const char *const extension = strrchr(path_name(path), '.');
    const int stem = (int)(extension ? (size_t)(extension - path) : strlen(path));
    reader->lock_stem = arena_printf(reader->arena, "%.*s.", stem, path);
    STRINGS_ADD(reader->arena, &reader->spared, index_path, sums_path, path);
}

static void reserve_own_files(Reader *reader)
{
    const char *const path = reader->manifest->path;
    reserve(reader, index_path, "a bundle's signed index");
    reserve(reader, sums_path, "a bundle's list of digests");
    if (!map_has(&reader->manifest->mentions, path))
        reserve(reader, path, "the manifest itself");
    reserve(reader, arena_printf(reader->arena, "%slock", reader->lock_stem),
            "the manifest's lock");
}

bool check_claims(Reader *reader, Error *error)
{
    if (reader->manifest->root && !claim_link_targets(reader, error))
        return false;
    reserve_own_files(reader);

    Claim *const claims = reader->claims.items;
    qsort(claims, reader->claims.count, sizeof *claims, compare_claims);
    for (size_t i = 1; i < reader->claims.count; i++) {
        if (!path_is_within(claims[i].path, claims[i - 1].path))
            continue;
        if (claims[i].reserved && claims[i - 1].reserved)
            return FAIL(error, STATUS_INVALID,
                        "%s: a manifest may not have this name; end it in .yaml",
                        reader->manifest->file);
        if (!check_overlap(&claims[i - 1], &claims[i], error))
            return false;
    }
    return true;
}
