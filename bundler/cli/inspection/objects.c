#include "cli/inspection/inspection.h"

#include "base/interrupt.h"
#include "base/text.h"
#include "codeobj/extract.h"
#include "codeobj/host.h"

/* Hashing more than this would take far longer than all else that the text shows. */
enum { MOST_HASHED_UNASKED = 64 * 1000 * 1000, GENERIC_VERSION = 6 };

/* One container being described. */
typedef struct {
    Inspection *inspection;
    const Container *container;
    OpenBundle open;
    bool hashing;
    Map counts; /* of the codes seen so far, by target */
    Arena arena;
} Survey;

static void Survey_cleanup(Survey *survey)
{
    OpenBundle_cleanup(&survey->open);
    Arena_cleanup(&survey->arena);
}

static PRINTF_LIKE(2, 3) void add_obstacle(const Survey *survey, const char *format, ...)
{
    Arena *const arena = survey->inspection->invocation->arena;
    va_list arguments;
    va_start(arguments, format);
    const char *const reason = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    LIST_ADD(arena, &survey->inspection->obstacles,
             arena_printf(arena, "%s %s", survey->container->name, reason));
}

static void judge_object(const Survey *survey, const CodeObject *object)
{
    Inspection *const inspection = survey->inspection;
    Arena *const arena = inspection->invocation->arena;
    const Processor *const processor = processor_named(object->target.processor);
    const char *const id = arena_string(arena, target_text(object->target).id);
    if (!target_fits(object->target, *inspection->target))
        add_obstacle(survey, "has an entry for it, but the code there is for %s", id);
    else if (!object->linked)
        add_obstacle(survey, "is not linked; link it with `ld.lld -shared`");
    else if (processor && processor_is_generic(processor) && object->version < GENERIC_VERSION)
        add_obstacle(survey, "is for %s, which needs code object version 6, not %u", id,
                     object->version);
    else
        LIST_ADD(arena, &inspection->runnable, id);
}

/* A program has a bundle for each source file, and needs code from every one. */
static void judge_container(Survey *survey, DeviceCodes fitting)
{
    const Container *const container = survey->container;
    const size_t bundles = codes_count_bundles(container->codes);
    const size_t covered = codes_count_bundles(fitting);
    if (bundles > 0 && covered == 0)
        add_obstacle(survey, "holds code only for %s; build it with --offload-arch=%s",
                     container_targets_text(&survey->arena, container),
                     target_text(*survey->inspection->target).id);
    else if (covered < bundles)
        add_obstacle(survey, "has code for it in only %zu of its %zu offload bundles", covered,
                     bundles);
    if (bundles > 0 && container->unlinked.count > 0)
        add_obstacle(survey, "has device code that is not linked yet, in %s",
                     container->unlinked.items[0]);
}

static void describe_storage(const DeviceCode *code, json_t *row)
{
    const OffloadBundle *const bundle = code->bundle;
    json_set_text(row, "member", code->member);
    json_set_text(row, "entry", code->id);
    if (!bundle || bundle->compression == COMPRESSION_NONE) {
        json_set_count(row, "offset", (bundle ? bundle->offset : 0) + code->offset);
        return;
    }
    json_set_text(row, "compression", bundle->compression == COMPRESSION_ZLIB ? "zlib" : "zstd");
    json_set_count(row, "compression_version", bundle->version);
}

static bool describe_contents(Survey *survey, Bytes bytes, json_t *row, Error *error)
{
    if (survey->hashing)
        json_set_text(row, "sha256", digest_text(digest_of(bytes)).hex);
    if (bytes_start_with(bytes, BITCODE_MAGIC)) {
        json_set_count(row, "kernel_count", 0);
        json_set_text(row, "problem", "it is LLVM bitcode, not machine code");
        if (survey->inspection->target)
            add_obstacle(survey, "holds LLVM bitcode; link it, or build it without -fgpu-rdc");
        return true;
    }

    AUTO(CodeObject) object = {0};
    if (!code_object_open(&object, bytes, error))
        return false;
    json_set_count(row, "version", object.version);
    json_object_set_new(row, "linked", json_boolean(object.linked));
    if (survey->inspection->target)
        judge_object(survey, &object);
    return inspection_add_kernels(survey->inspection, &object, row, error);
}

static bool describe_code(Survey *survey, const DeviceCode *code, uint64_t index, json_t *into,
                          Error *error)
{
    Bytes bytes;
    if (!interrupt_check(error) ||
        !extract_view(survey->container, code, &survey->open, &bytes, error))
        return false;
    json_t *const row = json_add_row(into, "code_objects");
    json_set_text(row, "target", target_text(code->target).id);
    json_set_count(row, "index", index);
    json_object_set_new(row, "version", json_null());
    json_set_count(row, "size", code->size);
    describe_storage(code, row);
    return describe_contents(survey, bytes, row, error) ||
           FAIL_WITHIN(error, "%s%s%s (%s)", survey->container->name, code->member ? ": " : "",
                       code->member ? code->member : "", target_text(code->target).id);
}

/* Its place among the codes for the target that was asked about, or else for its own. */
static uint64_t next_index(Survey *survey, const DeviceCode *code)
{
    const Inspection *const inspection = survey->inspection;
    const TargetText text = target_text(inspection->target ? *inspection->target : code->target);
    if (!map_has(&survey->counts, text.id))
        map_add(&survey->arena, &survey->counts, arena_string(&survey->arena, text.id),
                ARENA_NEW(&survey->arena, uint64_t, 1));
    uint64_t *const count = map_get(&survey->counts, text.id);
    return inspection->index ? *inspection->index : (*count)++;
}

static bool choose_codes(Survey *survey, DeviceCodes *codes, Error *error)
{
    const Inspection *const inspection = survey->inspection;
    *codes = survey->container->codes;
    if (!inspection->target)
        return true;
    *codes = container_fitting(&survey->arena, survey->container, *inspection->target);
    if (!inspection->index || codes->count == 0) {
        judge_container(survey, *codes);
        return true;
    }
    codes->count = 1;
    return container_select(survey->container, *inspection->target, inspection->index, codes->items,
                            error);
}

static bool describe_file(Survey *survey, json_t *into, Error *error)
{
    static const char *const formats[] = {"code-object", "offload-bundle", "host",
                                          "static-library"};
    const Container *const container = survey->container;
    json_set_text(into, "format", formats[container->kind]);
    json_set_count(into, "size", container->bytes.size);
    json_set_text(into, "absence", container->absence);
    if (container->kind == CONTAINER_ARCHIVE) {
        json_set_count(into, "member_count", container->members.count);
        json_object_set_new(into, "unlinked", json_texts(container->unlinked));
    }
    HostFacts facts;
    if (container->kind != CONTAINER_HOST)
        return true;
    if (!host_facts_parse(&survey->arena, container->bytes, HOST_LIBRARIES, &facts, error))
        return FAIL_WITHIN(error, "%s", container->name);
    json_object_set_new(into, "needs", json_texts(facts.needed));
    return true;
}

bool inspection_add_container(Inspection *inspection, const Container *container, json_t *into,
                              Error *error)
{
    AUTO(Survey) survey = {inspection, container};
    DeviceCodes codes;
    if (!describe_file(&survey, into, error) || !choose_codes(&survey, &codes, error))
        return false;
    uint64_t total = 0;
    for (size_t i = 0; i < codes.count; i++)
        total += codes.items[i].size;
    survey.hashing = inspection->always_hash || total <= MOST_HASHED_UNASKED;

    json_object_set_new(into, "code_objects", json_array());
    uint64_t done = 0;
    for (size_t i = 0; i < codes.count; done += codes.items[i++].size) {
        log_progress(inspection->invocation->logger, "reading", done, total);
        if (!describe_code(&survey, &codes.items[i], next_index(&survey, &codes.items[i]), into,
                           error))
            return false;
    }
    log_progress(inspection->invocation->logger, "reading", total, total);
    return true;
}
