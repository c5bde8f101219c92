#include "check/gemm/kernel.h"

#include "base/text.h"
#include "check/gemm/parameter.h"

#include <string.h>
#include <strings.h>

enum { LAYOUT_LENGTH = sizeof "Cijk_Ailk_Bljk_" - 1, WORK_ITEMS_LIMIT = 1024 };

bool gemm_kernel_has_layout(const char *name, const GemmCheck *gemm)
{
    return string_starts_with(name, gemm->transpose[0] == 'T' ? "Cijk_Alik_" : "Cijk_Ailk_") &&
           string_starts_with(name + strlen("Cijk_Ailk_"),
                              gemm->transpose[1] == 'T' ? "Bjlk_" : "Bljk_");
}

typedef struct {
    const char *letters;
    const char *element; /* NULL if the check has no such arithmetic */
    const char *kind;    /* of those */
    uint32_t packing;
} TensileType;

/* Longer letters come before those that they start with. */
static const TensileType types[] = {
    {"4xi8", "i8", .packing = 4}, {"I8", "i8", .packing = 1},
    {"I", "i32", .packing = 1},   {"F8N", "e4m3fnuz", .packing = 1},
    {"F8", "e4m3", .packing = 1}, {"B8N", "e5m2fnuz", .packing = 1},
    {"B8", "e5m2", .packing = 1}, {"F6", .kind = "fp6"},
    {"B6", .kind = "fp6"},        {"F4", .kind = "fp4"},
    {"C", .kind = "complex"},     {"Z", .kind = "complex"},
    {"S", "f32", .packing = 1},   {"D", "f64", .packing = 1},
    {"H", "f16", .packing = 1},   {"B", "bf16", .packing = 1},
};

/* The types that a word consists of; none if it has other letters, or too many. */
typedef struct {
    const TensileType *items[4];
    size_t count;
    const char *next; /* the word after it */
} TypeWord;

static TypeWord type_word(const char *at)
{
    TypeWord word = {0};
    while (*at && *at != '_') {
        size_t i = 0;
        while (i < COUNT_OF(types) && !string_take(&at, types[i].letters))
            i++;
        if (i == COUNT_OF(types) || word.count == COUNT_OF(word.items))
            return (TypeWord){0};
        word.items[word.count++] = &types[i];
    }
    word.next = at + (*at == '_');
    return word;
}

enum { TYPE_A, TYPE_B, TYPE_INPUT, TYPE_OUTPUT, TYPE_COMPUTE, TYPE_COUNT };

/* The types are one letter for all, or three. Tensile joins the one to a B for beta, as in "SB".
 * Inputs of two kinds of fp8 make it four: "F8B8HS". If A or B is stored in another type than it is
 * multiplied in, those two come first: "HH_BHS". */
static bool read_types(const char *name, const TensileType *found[TYPE_COUNT])
{
    const TypeWord first = type_word(name + LAYOUT_LENGTH);
    const TypeWord second = first.count == 2 ? type_word(first.next) : (TypeWord){0};
    const bool mixed = second.count == 1 || second.count >= 3;
    TypeWord word = mixed ? second : first;
    /* hipBLASLt 7.1 leaves out the rest where bf8 gives bf16. */
    if (string_starts_with(name + LAYOUT_LENGTH, "B8_BH_") ||
        string_starts_with(name + LAYOUT_LENGTH, "B8F8_BH_"))
        word = type_word(first.count == 1 ? "B8BS" : "B8F8BS");
    if (word.count == 0 || (word.count == 2 && !string_equal(word.items[1]->letters, "B")))
        return false;

    const TensileType *const input = word.items[word.count == 4];
    const bool integers = string_equal(input->element, "i8");
    found[TYPE_A] = mixed ? first.items[0] : word.items[0];
    found[TYPE_B] = mixed ? first.items[1] : input;
    found[TYPE_INPUT] = input;
    found[TYPE_OUTPUT] = word.count >= 3 ? word.items[word.count - 2] : input;
    found[TYPE_COMPUTE] = word.count >= 3 ? word.items[word.count - 1]
                          : integers      ? type_word("I").items[0]
                                          : input;
    return true;
}

bool gemm_kernel_has_type(const char *name, const char *type)
{
    const TensileType *found[TYPE_COUNT];
    if (!read_types(name, found))
        return false;
    const TensileType *const wanted[] = {found[TYPE_A], found[TYPE_OUTPUT]};
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        if (strncasecmp(type, wanted[i]->letters, strlen(wanted[i]->letters)) != 0)
            return false;
        type += strlen(wanted[i]->letters);
    }
    return !*type || (string_equal(type, "_HPA") && found[TYPE_COMPUTE] != found[TYPE_INPUT]);
}

/* The last of the types that follow a feature's name, as in "_BiasSH", "_Bias_SH" or "_AuxH". */
static const ElementType *type_after(const char *features, const char *feature,
                                     const ElementType *otherwise)
{
    const char *at = strstr(features, feature);
    if (!at)
        return otherwise;
    at += strlen(feature);
    const TypeWord word = type_word(at + (*at == '_'));
    const char *const element = word.count > 0 ? word.items[word.count - 1]->element : NULL;
    return element ? element_type_named(element) : otherwise;
}

/* All of gfx942's fp8 is FNUZ, though a name has an N only from ROCm 6.4 on, and one for a pair. */
static const ElementType *element_on(Arena *arena, const char *processor, const TensileType *type)
{
    const ElementType *const fnuz =
        element_type_named(arena_printf(arena, "%sfnuz", type->element));
    return fnuz && string_starts_with(processor, "gfx94") ? fnuz
                                                          : element_type_named(type->element);
}

static const char *read_form(Arena *arena, const char *features, const char *processor,
                             GemmKernel *kernel)
{
    const TensileType *found[TYPE_COUNT];
    if (!read_types(kernel->name, found))
        return "has types that the check does not know";
    for (size_t i = 0; i < TYPE_COUNT; i++)
        if (!found[i]->element)
            return arena_printf(arena, "has %s numbers", found[i]->kind);

    GemmForm *const form = &kernel->form;
    *form = (GemmForm){.a = element_on(arena, processor, found[TYPE_A]),
                       .b = element_on(arena, processor, found[TYPE_B]),
                       .input = element_on(arena, processor, found[TYPE_INPUT]),
                       .c = element_on(arena, processor, found[TYPE_OUTPUT]),
                       .d = element_on(arena, processor, found[TYPE_OUTPUT]),
                       .compute = element_on(arena, processor, found[TYPE_COMPUTE]),
                       .packing = found[TYPE_INPUT]->packing,
                       .scaled = strstr(features, "_SAV") != NULL,
                       /* Some of ROCm 5's other kernels take offsets too, and ignore them. */
                       .has_offsets = kernel->takes_arrays};
    kernel->bias_type = type_after(features, "_Bias", form->d->size > 1 ? form->d : form->compute);
    kernel->e_type = type_after(features, "_Aux", form->d);
    return NULL;
}

static const char *other_operation(const char *features)
{
    static const char *const operations[][2] = {
        {"_Grad", "computes a gradient"},
        {"_BiasSrc", "computes a gradient"},
        {"_Bias_A_SAV", "computes a gradient"},
        {"_Bias_B_", "computes a gradient"},
        {"STA_", "takes a swizzled matrix"},
        {"STB_", "takes a swizzled matrix"},
        {"Ic_", "takes a stride between the elements of a column"},
    };
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        if (strstr(features, operations[i][0]))
            return operations[i][1];
    return NULL;
}

static const char *read_tiling(Arena *arena, GemmKernel *kernel)
{
    const Strings tile = parameter_values(arena, kernel->name, "MT");
    const Strings group = parameter_values(arena, kernel->name, "WG");
    const uint64_t items =
        (uint64_t)parameter_part(group, 0) * parameter_part(group, 1) * parameter_part(group, 2);
    kernel->tile[0] = parameter_part(tile, 0);
    kernel->tile[1] = parameter_part(tile, 1);
    kernel->depth = parameter_part(tile, 2);
    kernel->work_items = items <= WORK_ITEMS_LIMIT ? (uint32_t)items : 0;
    if (kernel->tile[0] == 0 || kernel->tile[1] == 0 || kernel->depth == 0)
        return "does not give its tile (MT) in its name";
    if (strstr(kernel->name, "_WGMn"))
        return "maps its workgroups by rows (WGMn)";
    return group.count > 0 && kernel->work_items == 0 ? "has no workgroup (WG) that can be launched"
                                                      : NULL;
}

/* Workgroups that split a sum (GSU) each write a buffer, or all add to one. The library follows
 * them with another kernel, from another object, unless that one buffer can be D itself. */
static const char *read_result(Arena *arena, GemmKernel *kernel)
{
    const char *const name = kernel->name;
    GemmForm *const form = &kernel->form;
    const uint32_t splits = parameter_number(arena, name, "GSU");
    kernel->splits = splits > 1 ? splits : 1;
    kernel->in_place = parameter_number(arena, name, "ACED") > 0;
    if (parameter_number(arena, name, "AAV") > 0)
        return "takes one value of alpha only (AAV)";
    if (parameter_number(arena, name, "ABV") > (kernel->in_place ? 1 : 0))
        return "takes one value of beta only (ABV)";

    const bool buffers = splits > 1 && strstr(name, "_GSUAMB_");
    /* Those of rocBLAS 6 add to one buffer, whatever their names say. */
    if (buffers && kernel->takes_arrays && string_equal(form->compute->name, "f64"))
        return "splits f64 sums in a way that its name does not tell (GB with GSUAMB)";
    if (buffers)
        form->result = GEMM_SPLITS;
    else if (splits > 1 && !strstr(name, "_GSUASB_"))
        return arena_printf(arena, "does not say how it splits its sums (GSU%u)", splits);
    else if (splits > 1 || kernel->in_place)
        form->result = GEMM_ADDS;
    form->in_workspace = splits > 1 && (form->result == GEMM_SPLITS || form->d != form->compute);
    if (form->in_workspace)
        form->d = form->compute;
    return NULL;
}

const char *gemm_kernel_read(Arena *arena, const char *name, const char *processor,
                             GemmKernel *kernel)
{
    const char *const tile = strstr(name, "_MT");
    const char *const features = arena_copy(arena, name, tile ? (size_t)(tile - name) + 1 : 0);
    *kernel = (GemmKernel){.name = name, .takes_arrays = strstr(features, "_GB_") != NULL};
    const char *why = other_operation(features);
    why = why ? why : read_form(arena, features, processor, kernel);
    why = why ? why : read_tiling(arena, kernel);
    return why ? why : read_result(arena, kernel);
}
