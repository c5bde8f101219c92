#include "codeobj/sanitizer.h"

#include "base/text.h"

static bool has_sanitizer_symbol(const ElfFile *file, uint32_t table)
{
    AUTO(Arena) arena = {0};
    ElfSymbols symbols = {0};
    Error ignored = {0};
    if (!elf_file_symbols(&arena, file, table, &symbols, &ignored))
        return false;
    for (size_t i = 0; i < symbols.count; i++)
        if (string_starts_with(symbols.items[i].name, "__asan_"))
            return true;
    return false;
}

bool code_object_is_sanitized(const CodeObject *object)
{
    return object->target.xnack == FEATURE_ON && (has_sanitizer_symbol(&object->elf, SHT_DYNSYM) ||
                                                  has_sanitizer_symbol(&object->elf, SHT_SYMTAB));
}
