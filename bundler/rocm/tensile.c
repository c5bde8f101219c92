#include "rocm/tensile.h"

#include "base/path.h"
#include "base/text.h"
#include "rocm/tensile_file.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { FALLBACK_CHIP = 0x75a0, GFX950_CU_COUNT = 256, MOST_NEAR_MISSES = 12 };

typedef struct {
    const char *name;
    const char *title;
    const char *variable;
    bool has_families; /* several files serve one type, with different epilogues */
} Library;

static const Library libraries[] = {
    {"hipblaslt", "hipBLASLt", "HIPBLASLT_TENSILE_LIBPATH", true},
    {"rocblas", "rocBLAS", "ROCBLAS_TENSILE_LIBPATH", false},
};

typedef LIST(TensileFile) TensileFiles;

typedef struct {
    Arena *arena;
    const Library *library;
    TensileQuery query; /* with the defaults filled in */
    const char *processor;
    const char *layout;
    const Logger *logger;
} Search;

static const Library *library_named(const char *name)
{
    return &libraries[string_equal(name, "rocblas")];
}

const char *tensile_variable(const char *library_name)
{
    return library_named(library_name)->variable;
}

static int newest_first(const void *left, const void *right)
{
    return strverscmp(*(const char *const *)right, *(const char *const *)left);
}

/* Those that the install has, or else the one that it would have. */
static Strings install_folders(Arena *arena, const Install *install, const Library *library)
{
    Strings folders = {0};
    for (size_t i = 0; i < install->library_folders.count; i++) {
        const char *const own = path_join(arena, install->library_folders.items[i], library->name);
        strings_add_all(arena, &folders, system_match(arena, install->system, own, "library"));
        const Strings versions = system_match(arena, install->system, own, "[0-9]*/library");
        if (versions.count > 1)
            qsort((void *)versions.items, versions.count, sizeof *versions.items, newest_first);
        strings_add_all(arena, &folders, versions);
    }
    if (folders.count == 0) {
        const size_t count = install->prefixes.count;
        const char *const prefix = count > 0 ? install->prefixes.items[count - 1] : install->root;
        LIST_ADD(arena, &folders, arena_printf(arena, "%s/lib/%s/library", prefix, library->name));
    }
    return folders;
}

static TensileFiles files_in(Arena *arena, const System *system, const char *folder)
{
    const Strings paths = system_match(arena, system, folder, "TensileLibrary_*co");
    TensileFiles files = {0};
    for (size_t i = 0; i < paths.count; i++) {
        TensileFile file;
        if (tensile_file_parse(arena, paths.items[i], &file) && system_has_file(system, file.path))
            LIST_ADD(arena, &files, file);
    }
    return files;
}

/* Types narrower than f32 may exist only with a wider accumulator, which the name marks as HPA. */
static bool has_type(const Search *search, const TensileFile *file)
{
    return strcasecmp(file->type, search->query.type) == 0 ||
           strcasecmp(file->type, arena_printf(search->arena, "%s_HPA", search->query.type)) == 0;
}

/* What hipBLASLt's heavy family computes after the product. Some targets' files lack the user
 * arguments (UA), and those of integers the bias. RDNA's fp8 has scales too. */
static const char *const heavy_epilogues[] = {"HA_Bias_SAV_UA", "HA_Bias_SAV", "HA_SAV_UA",
                                              "HA_Bias_SAB_SCD_SAV_UA"};

/* Less is better. Below RANK_OTHER_FAMILY, each of those has one rank and then one for HPA. */
typedef unsigned Rank;
enum { RANK_OTHER_FAMILY = 2 * COUNT_OF(heavy_epilogues), RANK_MERGED, RANK_NONE };

/* A type is an input's and an output's, and a family starts with both: "HS" gives "HH_SH_". */
static const char *family_name(const Search *search, const char *epilogue)
{
    const char *const type = search->query.type;
    const size_t length = 1 + strspn(type + 1, "0123456789N");
    const char *const in = arena_copy(search->arena, type, length);
    const char *const out = arena_copy(search->arena, type + length, strcspn(type + length, "_"));
    return arena_printf(search->arena, "%s%s_%s%s_%s", in, in, out, in, epilogue);
}

static Rank rank_of(const Search *search, const TensileFile *file)
{
    if (!string_equal(file->processor, search->processor) || file->is_source)
        return RANK_NONE;
    if (!file->layout)
        return search->library->has_families ? RANK_NONE : RANK_MERGED;
    if (!string_equal(file->layout, search->layout) || !has_type(search, file))
        return RANK_NONE;

    const Rank widened = strcasecmp(file->type, search->query.type) != 0;
    if (!search->library->has_families)
        return *file->family ? RANK_NONE : widened;

    /* f32 always has a heavy family, and from gfx942 on the whole one. Any other would be a silent
     * stand-in, with another digest than the one that others publish. */
    const bool is_f32 = string_equal(search->query.type, "SS");
    const bool is_whole = is_f32 && (string_equal(search->processor, "gfx942") ||
                                     string_equal(search->processor, "gfx950"));
    for (Rank i = 0; i < (is_whole ? 1 : COUNT_OF(heavy_epilogues)); i++)
        if (string_equal(file->family, family_name(search, heavy_epilogues[i])))
            return 2 * i + widened;
    return is_f32 ? RANK_NONE : RANK_OTHER_FAMILY;
}

/* One family's variants for different devices. */
typedef struct {
    Rank rank;
    TensileFiles files;
} Candidates;

static Candidates candidates_in(const Search *search, const char *folder)
{
    const TensileFiles files = files_in(search->arena, search->query.system, folder);
    Candidates best = {RANK_NONE};
    for (size_t i = 0; i < files.count; i++) {
        const Rank rank = rank_of(search, &files.items[i]);
        if (rank < best.rank)
            best = (Candidates){rank};
        if (rank == best.rank && rank != RANK_NONE)
            LIST_ADD(search->arena, &best.files, files.items[i]);
    }
    return best;
}

static bool names_chip(const TensileFile *file, uint32_t chip)
{
    for (size_t i = 0; i < file->chips.count; i++)
        if (file->chips.items[i] == chip)
            return true;
    return false;
}

static bool falls_back(uint32_t chip)
{
    static const uint32_t chips[] = {0x75a2, 0x75a3, 0x75a8, 0x75b0, 0x75b2, 0x75b3, 0x75b8};
    for (size_t i = 0; i < COUNT_OF(chips); i++)
        if (chips[i] == chip)
            return true;
    return false;
}

typedef enum { FIT_EXACT, FIT_FALLBACK, FIT_NONE } Fit;

static Fit fit_of(const TensileFile *file, const TensileQuery *query)
{
    if (file->unknown_tokens || (file->cu_count != 0 && file->cu_count != query->cu_count))
        return FIT_NONE;
    if (file->chips.count == 0 || names_chip(file, query->chip_id))
        return FIT_EXACT;
    return falls_back(query->chip_id) && names_chip(file, FALLBACK_CHIP) ? FIT_FALLBACK : FIT_NONE;
}

static int loader_order(const void *left, const void *right)
{
    const TensileFile *const a = left, *const b = right;
    if (a->chips.count != b->chips.count)
        return b->chips.count == 0 || (a->chips.count != 0 && a->chips.count < b->chips.count) ? -1
                                                                                               : 1;
    if (a->cu_count != b->cu_count)
        return a->cu_count > b->cu_count ? -1 : 1;
    return strcmp(a->path, b->path);
}

static const char *reason_for(const Search *search, const TensileFile *file)
{
    const uint32_t chip = search->query.chip_id;
    Text reason = text_new(search->arena);
    if (!file->layout)
        text_printf(&reason, "this rocBLAS merges all its %s kernels into one file",
                    search->processor);
    else if (file->chips.count == 0)
        text_printf(&reason, "it serves every %s chip", search->processor);
    else if (names_chip(file, chip))
        text_printf(&reason, "it is an exact match for chip %x", chip);
    else
        text_printf(&reason, "no file is an exact match for chip %x, whose fallback is %x", chip,
                    (unsigned)FALLBACK_CHIP);
    if (file->cu_count != 0)
        text_printf(&reason, " with %u CUs", file->cu_count);
    const char *const heaviest = family_name(search, heavy_epilogues[0]);
    if (search->library->has_families && !string_equal(file->family, heaviest))
        text_printf(&reason, ", and there is none of the family %s", heaviest);
    return reason.data;
}

static const char *wanted_text(const Search *search)
{
    const TensileQuery *const query = &search->query;
    return arena_printf(search->arena, "%s Tensile library for %s, type %s, transpose %s (%s)",
                        search->library->title, search->processor, query->type, query->transpose,
                        search->layout);
}

static const char *device_text(const Search *search)
{
    const TensileQuery *const query = &search->query;
    Arena *const arena = search->arena;
    return arena_printf(
        arena, "%s with %s",
        query->chip_id ? arena_printf(arena, "chip %x", query->chip_id) : "a chip of no stated id",
        query->cu_count ? count_text(arena, query->cu_count, "CU") : "no stated CU count");
}

static bool refuse_candidates(const Search *search, TensileFiles files, const char *problem,
                              const char *remedy, Error *error)
{
    Text list = text_new(search->arena);
    for (size_t i = 0; i < files.count; i++)
        text_printf(&list, "\n  %s%s", path_name(files.items[i].path),
                    files.items[i].unknown_tokens ? " (it has an unknown token)" : "");
    return FAIL(error, STATUS_UNABLE, "no %s %s\nNear misses in %s:%s\n%s", wanted_text(search),
                problem, path_parent(search->arena, files.items[0].path), list.data, remedy);
}

static bool choose(const Search *search, TensileFiles files, TensileChoice *choice, Error *error)
{
    qsort(files.items, files.count, sizeof *files.items, loader_order);
    const TensileFile *best = NULL;
    Fit best_fit = FIT_NONE;
    for (size_t i = 0; i < files.count; i++) {
        if (!string_equal(files.items[i].family, files.items[0].family))
            return refuse_candidates(
                search, files, "is of the heavy family, and several others fit",
                "Take the one that you mean with an `extract` fixture.", error);
        const Fit fit = fit_of(&files.items[i], &search->query);
        if (fit < best_fit) {
            best_fit = fit;
            best = &files.items[i];
        }
    }
    if (!best)
        return refuse_candidates(search, files,
                                 arena_printf(search->arena, "serves %s", device_text(search)),
                                 "State the device with `chip_id` and `cu_count`, or take one file "
                                 "with an `extract` fixture.",
                                 error);

    for (size_t i = 0; i < files.count; i++)
        if (files.items[i].unknown_tokens)
            log_line(search->logger, LOG_WARNING,
                     "ignoring %s: \"%s\" is an unknown token, so the library's own loader may "
                     "choose otherwise",
                     path_name(files.items[i].path), files.items[i].unknown_tokens);
    system_note(search->query.system, best->path);
    *choice = (TensileChoice){system_file(search->arena, search->query.system, best->path),
                              path_name(best->path), reason_for(search, best)};
    return true;
}

/* In how many of processor, layout and type a file differs from the one that is wanted. */
static unsigned distance_of(const Search *search, const TensileFile *file)
{
    return (unsigned)(!string_equal(file->processor, search->processor) +
                      (file->layout && !string_equal(file->layout, search->layout)) +
                      (file->layout && !has_type(search, file)));
}

static TensileFiles files_in_all(Arena *arena, const System *system, Strings folders)
{
    TensileFiles all = {0};
    for (size_t i = 0; i < folders.count; i++) {
        const TensileFiles files = files_in(arena, system, folders.items[i]);
        for (size_t j = 0; j < files.count; j++)
            LIST_ADD(arena, &all, files.items[j]);
    }
    return all;
}

static Strings near_misses(const Search *search, TensileFiles all)
{
    Strings near = {0};
    for (unsigned distance = 0; distance <= 1 || (distance <= 3 && near.count == 0); distance++)
        for (size_t i = 0; i < all.count && near.count < MOST_NEAR_MISSES; i++)
            if (distance_of(search, &all.items[i]) == distance)
                LIST_ADD(search->arena, &near, path_name(all.items[i].path));
    return near;
}

/* Those that have tuned kernels among the files. */
static Strings processors_of(Arena *arena, TensileFiles files)
{
    Strings processors = {0};
    for (size_t i = 0; i < files.count; i++)
        if (!files.items[i].is_source)
            LIST_ADD(arena, &processors, files.items[i].processor);
    strings_sort_unique(&processors);
    return processors;
}

/* A dozen names out of hundreds do not show what there is to choose from. */
static const char *stock_text(const Search *search, TensileFiles all)
{
    Arena *const arena = search->arena;
    Strings types = {0};
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].type && !all.items[i].is_source &&
            string_equal(all.items[i].processor, search->processor))
            LIST_ADD(arena, &types, all.items[i].type);
    strings_sort_unique(&types);
    if (types.count > 0)
        return arena_printf(arena, "\nIts types for %s: %s", search->processor,
                            strings_join(arena, types, " "));
    const Strings processors = processors_of(arena, all);
    return processors.count > 0
               ? arena_printf(arena, "\nIts targets: %s", strings_join(arena, processors, " "))
               : "";
}

static Strings with_subfolders(Arena *arena, const System *system, Strings folders,
                               const char *pattern)
{
    Strings all = {0};
    for (size_t i = 0; i < folders.count; i++) {
        LIST_ADD(arena, &all, folders.items[i]);
        strings_add_all(arena, &all, system_match(arena, system, folders.items[i], pattern));
    }
    return all;
}

static bool refuse_absent(const Search *search, Strings bases, Strings searched, Error *error)
{
    const System *const system = search->query.system;
    Arena *const arena = search->arena;
    Text text = text_new(arena);
    for (size_t i = 0; i < searched.count; i++)
        text_printf(&text, "\n  %s%s", searched.items[i],
                    system_has_folder(system, searched.items[i]) ? "" : " (absent)");
    const TensileFiles all =
        files_in_all(arena, system, with_subfolders(arena, system, bases, "gfx*"));
    const Strings near = near_misses(search, all);
    if (near.count > 0)
        text_printf(&text, "\nNear misses:\n  %s", strings_join(arena, near, "\n  "));
    text_add(&text, stock_text(search, all));
    return FAIL(error, STATUS_UNABLE,
                "found no %s%s\nSearched:%s\nInstall %s, or name its library folder in %s, or "
                "another ROCm install with --rocm.",
                wanted_text(search), system_place(arena, system), text.data, search->library->title,
                search->library->variable);
}

static bool base_folders(const Search *search, const char *named_root, Strings *bases, Error *error)
{
    const Library *const library = search->library;
    const System *const system = search->query.system;
    const char *const folder = system_variable(system, library->variable);
    if (folder) {
        if (!system_has_folder(system, folder))
            return FAIL(error, STATUS_UNABLE,
                        "%s names %s, which is not a folder; correct it or unset it",
                        library->variable, folder);
        LIST_ADD(search->arena, bases, system_resolve(search->arena, system, folder));
        return true;
    }
    Install install;
    if (!install_find_in(search->arena, system, named_root, &install, error))
        return FAIL(error, error->status, "%s\n%s can also name %s's library folder outright.",
                    error->message, library->variable, library->title);
    *bases = install_folders(search->arena, &install, library);
    return true;
}

bool tensile_select(Arena *arena, const char *named_root, const TensileQuery *query,
                    const Logger *logger, TensileChoice *choice, Error *error)
{
    Search search = {
        .arena = arena,
        .library = library_named(query->library),
        .query = *query,
        .processor = arena_copy(arena, query->target, strcspn(query->target, ":")),
        .layout = arena_printf(arena, "%s_%s", query->transpose[0] == 'N' ? "Ailk" : "Alik",
                               query->transpose[1] == 'N' ? "Bljk" : "Bjlk"),
        .logger = logger,
    };
    if (string_equal(search.processor, "gfx950")) {
        search.query.chip_id = query->chip_id ? query->chip_id : FALLBACK_CHIP;
        search.query.cu_count = query->cu_count ? query->cu_count : GFX950_CU_COUNT;
    }

    Strings bases = {0}, folders = {0};
    if (!base_folders(&search, named_root, &bases, error))
        return false;
    for (size_t i = 0; i < bases.count; i++) {
        const char *const own = path_join(arena, bases.items[i], search.processor);
        const Candidates flat = candidates_in(&search, bases.items[i]);
        const Candidates nested = candidates_in(&search, own);
        const Candidates best = nested.rank < flat.rank ? nested : flat;
        if (best.files.count > 0)
            return choose(&search, best.files, choice, error);
        STRINGS_ADD(arena, &folders, bases.items[i], own);
    }
    return refuse_absent(&search, bases, folders, error);
}

TensileSurvey tensile_survey(Arena *arena, const Install *install, const char *library_name)
{
    const Library *const library = library_named(library_name);
    const System *const system = install ? install->system : NULL;
    TensileSurvey survey = {.title = library->title,
                            .variable = library->variable,
                            .named = system_variable(system, library->variable)};
    Strings bases = {0};
    if (survey.named)
        LIST_ADD(arena, &bases, survey.named);
    else if (install)
        bases = install_folders(arena, install, library);
    for (size_t i = 0; i < bases.count; i++)
        if (system_has_folder(system, bases.items[i]))
            LIST_ADD(arena, &survey.folders, bases.items[i]);

    survey.processors = processors_of(
        arena, files_in_all(arena, system, with_subfolders(arena, system, survey.folders, "gfx*")));
    return survey;
}
