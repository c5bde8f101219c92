#include "cli/inspection/inspection.h"

#include "base/demangle.h"
#include "base/interrupt.h"
#include "base/text.h"

#include <fnmatch.h>
#include <string.h>

enum { MOST_DISASSEMBLED_MB = 4 };

/* A C++ kernel also goes by its name in the source, which is mangled as its length and itself. */
static bool answers_to(const char *symbol, const char *name)
{
    AUTO(Arena) arena = {0};
    const char *const demangled = symbol_demangled(&arena, symbol);
    return fnmatch(name, symbol, 0) == 0 ||
           (demangled && (string_equal(name, demangled) || fnmatch(name, demangled, 0) == 0)) ||
           (string_starts_with(symbol, "_Z") &&
            strstr(symbol, arena_printf(&arena, "%zu%s", strlen(name), name)));
}

static Kernels kernels_named(Arena *arena, Kernels all, const char *name)
{
    const Kernel *const exact = kernels_find(all, name);
    Kernels named = {0};
    for (size_t i = 0; i < all.count; i++) {
        const Kernel *const kernel = &all.items[i];
        if (exact ? kernel == exact : answers_to(kernel->name, name))
            LIST_ADD(arena, &named, *kernel);
    }
    return named;
}

static void note_near_name(Inspection *inspection, Kernels all)
{
    AUTO(Arena) arena = {0};
    Strings names = {0};
    for (size_t i = 0; i < all.count; i++)
        LIST_ADD(&arena, &names, all.items[i].name);
    const char *const near = string_nearest(inspection->kernel, names);
    if (near)
        inspection->near_kernel = arena_string(inspection->invocation->arena, near);
}

static void add_metadata(const KernelMetadata *metadata, json_t *row)
{
    json_object_set_new(row, "arguments", json_array());
    for (size_t i = 0; i < metadata->arguments.count; i++) {
        const KernelArgument *const argument = &metadata->arguments.items[i];
        json_t *const entry = json_add_row(row, "arguments");
        json_set_text(entry, "name", argument->name);
        json_set_count(entry, "offset", argument->offset);
        json_set_count(entry, "size", argument->size);
        json_set_text(entry, "kind", argument->kind);
        json_set_text(entry, "type", argument->value_type);
        json_set_text(entry, "address_space", argument->address_space);
    }
    json_t *const resources = allocated(json_object());
    json_set_count(resources, "kernarg_bytes", metadata->kernarg_size);
    json_set_count(resources, "lds_bytes", metadata->group_segment_size);
    json_set_count(resources, "scratch_bytes", metadata->private_segment_size);
    json_set_count(resources, "sgprs", metadata->sgpr_count);
    json_set_count(resources, "vgprs", metadata->vgpr_count);
    json_set_count(resources, "agprs", metadata->agpr_count);
    json_set_count(resources, "spilled_sgprs", metadata->sgpr_spill_count);
    json_set_count(resources, "spilled_vgprs", metadata->vgpr_spill_count);
    json_set_count(resources, "wavefront_size", metadata->wavefront_size);
    json_set_count(resources, "max_workgroup_size", metadata->max_workgroup_size);
    json_object_set_new(row, "resources", resources);
}

/* Without amd_comgr we can still read the main fields of version 3 and later. */
static bool add_details(Inspection *inspection, const CodeObject *object,
                        const MetadataIndex *index, const char *kernel, json_t *row, Error *error)
{
    AUTO(Arena) arena = {0};
    AUTO(Json) full = NULL;
    Disassembler *const disassembler = &inspection->disassembler;
    const Bytes packed = metadata_encoded(index, kernel);
    Error failure = {0};
    if (disassembler_open(disassembler, &failure) &&
        comgr_kernel_metadata(&disassembler->comgr, object, kernel, packed, &full, &failure))
        json_object_set(row, "metadata", full);

    if (packed.size == 0 && failure.status != STATUS_OK) {
        json_set_text(row, "problem", "it has no metadata");
        return object->version > 2 || failure.status == STATUS_INVALID ||
               FAIL(error, failure.status, "%s", failure.message);
    }
    if (failure.status != STATUS_OK && !inspection->warned && !inspection->disassemble)
        log_line(inspection->invocation->logger, LOG_WARNING,
                 "only the main fields of the metadata are shown: %s", failure.message);
    inspection->warned |= failure.status != STATUS_OK;

    KernelMetadata metadata = {0};
    if (packed.size == 0)
        metadata = comgr_version_2_metadata(&arena, full);
    else if (!metadata_get(&arena, index, kernel, &metadata, error))
        return false;
    add_metadata(&metadata, row);
    return true;
}

static bool add_disassembly(Inspection *inspection, Target target, Bytes code, json_t *row,
                            Error *error)
{
    AUTO(Arena) arena = {0};
    Disassembly disassembly;
    if (!disassembler_run(&arena, &inspection->disassembler, target, code, &disassembly, error))
        return false;
    json_t *const instructions = allocated(json_array());
    for (size_t i = 0; i < disassembly.count; i++)
        json_array_append_new(instructions, instruction_to_json(&disassembly.items[i]));
    json_object_set_new(row, "instructions", instructions);
    return true;
}

static bool choose_kernels(Arena *arena, Inspection *inspection, Kernels *kernels, Error *error)
{
    const Kernels all = *kernels;
    if (inspection->kernel)
        *kernels = kernels_named(arena, all, inspection->kernel);
    inspection->kernels_found += kernels->count;
    if (inspection->kernel && inspection->kernels_found == 0 && !inspection->near_kernel)
        note_near_name(inspection, all);

    for (size_t i = 0; inspection->disassemble && i < kernels->count; i++)
        inspection->disassembled += kernels->items[i].code.size;
    return inspection->disassembled <= MOST_DISASSEMBLED_MB * 1000 * 1000 ||
           FAIL(error, STATUS_INVALID,
                "that is more than the %d MB of code that one run disassembles; choose with "
                "--kernel, --for or --index",
                MOST_DISASSEMBLED_MB);
}

bool inspection_add_kernels(Inspection *inspection, const CodeObject *object, json_t *row,
                            Error *error)
{
    AUTO(Arena) arena = {0};
    Kernels kernels;
    MetadataIndex index = {0};
    if (!code_object_kernels(&arena, object, &kernels, error))
        return false;
    json_set_count(row, "kernel_count", kernels.count);
    json_object_set_new(row, "kernels", json_array());
    if (!choose_kernels(&arena, inspection, &kernels, error) ||
        (inspection->kernel && kernels.count > 0 && !metadata_index(&arena, object, &index, error)))
        return false;

    for (size_t i = 0; i < kernels.count; i++) {
        const Kernel *const kernel = &kernels.items[i];
        json_t *const entry = json_add_row(row, "kernels");
        kernel_set_name(entry, kernel->name);
        json_set_count(entry, "size", kernel->code.size);
        if (inspection->kernel &&
            !(interrupt_check(error) &&
              add_details(inspection, object, &index, kernel->name, entry, error)))
            return false;
        if (inspection->disassemble &&
            !add_disassembly(inspection, object->target, kernel_instructions(kernel), entry, error))
            return false;
    }
    return true;
}
