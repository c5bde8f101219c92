#include "codeobj/code_object.h"

#include "base/text.h"

#include <stdio.h>

enum {
    OS_ABI_HSA = 64,
    OLDEST_VERSION = 2, /* ABI version 0 */
    NEWEST_VERSION = 6,
    NOTE_ISA_VERSION = 3,
};

void CodeObject_cleanup(CodeObject *object)
{
    ElfFile_cleanup(&object->elf);
    *object = (CodeObject){0};
}

bool is_code_object(Bytes bytes)
{
    Cursor cursor = {bytes, .offset = offsetof(Elf64_Ehdr, e_machine)};
    return is_elf(bytes) && cursor_u16(&cursor) == EM_AMDGPU;
}

/* From version 4 a feature takes two bits: absent, any, off, on. */
static Feature feature_of_field(uint32_t field)
{
    static const Feature features[] = {FEATURE_ANY, FEATURE_ANY, FEATURE_OFF, FEATURE_ON};
    return features[field & 3];
}

/* Before that it takes one, and the loader reads a clear bit as off. */
static Feature feature_of_bit(bool supported, uint32_t bit)
{
    if (!supported)
        return FEATURE_ANY;
    return bit ? FEATURE_ON : FEATURE_OFF;
}

static Target target_of_flags(uint32_t flags, unsigned version)
{
    Target target = {0};
    const Processor *const processor = processor_of_machine(flags & 0xff);
    if (processor)
        snprintf(target.processor, sizeof target.processor, "%s", processor->name);
    else
        snprintf(target.processor, sizeof target.processor, "unknown-0x%02x", flags & 0xff);

    if (version >= 4) {
        target.xnack = feature_of_field(flags >> 8);
        target.sramecc = feature_of_field(flags >> 10);
    } else if (processor) {
        target.xnack = feature_of_bit(processor->has_xnack, flags & 0x100);
        target.sramecc = feature_of_bit(processor->has_sramecc, flags & 0x200);
    }
    return target;
}

/* The flags that a later version would have in place of version 2's note. */
static uint32_t flags_of_note(Bytes description)
{
    Cursor cursor = {description, .offset = 4};
    uint64_t number = cursor_u32(&cursor) * UINT64_C(10000);
    number += cursor_u32(&cursor) * UINT64_C(100);
    number += cursor_u32(&cursor);

    /* 9.0.1 to 9.0.7 are the stepping below with xnack, and two of gfx8 have second numbers. */
    const bool odd_gfx9 = number > 90000 && number <= 90007 && number % 2 == 1;
    const bool xnack = odd_gfx9 || number == 80001 || number == 80100;
    if (odd_gfx9 || number == 80004)
        number--;
    const Processor *const processor = processor_of_kfd_version(number == 80000 ? 80002 : number);
    return (processor ? processor->machine : 0U) | (xnack ? 0x100U : 0U);
}

static bool read_target(CodeObject *object, Error *error)
{
    AUTO(Arena) arena = {0};
    uint32_t flags = object->elf.flags;
    ElfNotes notes = {0};
    if (object->version == 2 && (flags & 0xff) < 0x20 &&
        !elf_file_notes(&arena, &object->elf, &notes, error))
        return false;
    for (size_t i = 0; i < notes.count; i++)
        if (notes.items[i].type == NOTE_ISA_VERSION && string_equal(notes.items[i].owner, "AMD"))
            flags = flags_of_note(notes.items[i].description);
    object->target = target_of_flags(flags, object->version);
    return true;
}

bool code_object_open(CodeObject *object, Bytes bytes, Error *error)
{
    if (bytes_start_with(bytes, BITCODE_MAGIC))
        return FAIL(error, STATUS_INVALID,
                    "LLVM bitcode, not a code object; build it without -fgpu-rdc or -emit-llvm");
    if (!elf_file_open(&object->elf, bytes, error))
        return false;
    if (object->elf.machine != EM_AMDGPU)
        return FAIL(error, STATUS_INVALID, "an ELF file for machine %u, not for an AMD GPU",
                    object->elf.machine);
    if (object->elf.os_abi != OS_ABI_HSA)
        return FAIL(error, STATUS_INVALID,
                    "AMD GPU code for OS ABI %u (PAL is 65, Mesa 66), which HIP cannot load; "
                    "build it for amdgcn-amd-amdhsa",
                    object->elf.os_abi);

    object->version = OLDEST_VERSION + (unsigned)object->elf.abi_version;
    object->linked = object->elf.type != ET_REL;
    if (object->version > NEWEST_VERSION)
        return FAIL(error, STATUS_INVALID,
                    "unknown code object version %u; this release of fixture reads %d to %d",
                    object->version, OLDEST_VERSION, NEWEST_VERSION);
    return read_target(object, error);
}
