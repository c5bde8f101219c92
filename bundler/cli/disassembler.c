#include "cli/disassembler.h"

#include "base/demangle.h"
#include "base/quote.h"
#include "base/text.h"
#include "rocm/install.h"

const Option option_comgr_rocm = {
    .name = "rocm",
    .value = "DIR",
    .help = "the ROCm install whose amd_comgr reads machine code",
};

static bool seek(Disassembler *disassembler, Error *error)
{
    Arena *const arena = disassembler->invocation->arena;
    const char *const named = option_value(disassembler->invocation, &option_comgr_rocm);
    Install install = {0};
    Error absence = {0};
    /* amd_comgr may be installed without the rest of ROCm. */
    if (!install_find(arena, named, &install, &absence) && named)
        return FAIL(error, absence.status, "%s", absence.message);
    return comgr_open(arena, install.library_folders, &disassembler->comgr, error);
}

bool disassembler_open(Disassembler *disassembler, Error *error)
{
    if (disassembler->comgr.api ||
        (disassembler->failure.status == STATUS_OK && seek(disassembler, &disassembler->failure)))
        return true;
    *error = disassembler->failure;
    return false;
}

bool disassembler_run(Arena *arena, Disassembler *disassembler, Target target, Bytes code,
                      Disassembly *disassembly, Error *error)
{
    return disassembler_open(disassembler, error) &&
           comgr_disassemble(arena, &disassembler->comgr, target, code, disassembly, error);
}

json_t *instruction_to_json(const Disassembled *instruction)
{
    AUTO(Arena) arena = {0};
    Text words = text_new(&arena);
    for (Cursor cursor = {instruction->bytes}; cursor.offset + 4 <= cursor.bytes.size;)
        text_printf(&words, words.length > 0 ? " %08x" : "%08x", cursor_u32(&cursor));
    json_t *const row = allocated(json_object());
    json_set_count(row, "offset", instruction->offset);
    json_set_text(row, "words", words.data);
    json_set_text(row, "text", instruction->text);
    return row;
}

void instructions_say(const Invocation *invocation, const char *prefix, const json_t *instructions)
{
    size_t i = 0;
    const json_t *row = NULL;
    json_array_foreach(instructions, i, row)
        say(invocation, "%s%06llx  %-17s  %s\n", prefix,
            (unsigned long long)json_integer_value(json_object_get(row, "offset")),
            json_get_text(row, "words"), json_get_text(row, "text"));
}

void kernel_set_name(json_t *row, const char *symbol)
{
    AUTO(Arena) arena = {0};
    json_set_text(row, "name", symbol);
    json_set_text(row, "demangled", symbol_demangled(&arena, symbol));
}

const char *kernel_label(Arena *arena, const json_t *row)
{
    const char *const symbol = json_get_text(row, "name");
    const char *const demangled = json_get_text(row, "demangled");
    return quote_line(arena, demangled ? arena_printf(arena, "%s  %s", symbol, demangled) : symbol);
}
