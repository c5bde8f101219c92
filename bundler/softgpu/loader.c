#include "softgpu/loader.h"

#include "base/text.h"

#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define LOADED_SIZE_LIMIT (UINT64_C(16) << 30)

/* How a relocation's value is made and stored. */
typedef struct {
    uint8_t size; /* 0 for a type that no loader applies */
    uint8_t shift;
    bool from_place;
    bool from_base;
} RelocationForm;

static const RelocationForm RELOCATION_FORMS[] = {
    [1] = {.size = 4},                     /* R_AMDGPU_ABS32_LO */
    [2] = {.size = 4, .shift = 32},        /* R_AMDGPU_ABS32_HI */
    [3] = {.size = 8},                     /* R_AMDGPU_ABS64 */
    [4] = {.size = 4, .from_place = true}, /* R_AMDGPU_REL32 */
    [5] = {.size = 8, .from_place = true}, /* R_AMDGPU_REL64 */
    [6] = {.size = 4},                     /* R_AMDGPU_ABS32 */
    [13] = {.size = 8, .from_base = true}, /* R_AMDGPU_RELATIVE64 */
};

void LoadedObject_cleanup(LoadedObject *loaded)
{
    if (loaded->pages)
        munmap(loaded->pages, loaded->size);
    Arena_cleanup(&loaded->arena);
    *loaded = (LoadedObject){0};
}

static bool is_loaded(const ElfSegment *segment)
{
    return segment->type == PT_LOAD && segment->memory_size > 0;
}

static bool reserve(LoadedObject *loaded, const ElfFile *elf, Error *error)
{
    uint64_t end = 0;
    uint64_t alignment = (uint64_t)getpagesize();
    for (size_t i = 0; i < elf->segments.count; i++) {
        const ElfSegment *segment = &elf->segments.items[i];
        if (!is_loaded(segment))
            continue;
        if (segment->address < end)
            return FAIL(error, STATUS_INVALID, "its segments overlap or are out of order");
        if (segment->address > LOADED_SIZE_LIMIT || segment->alignment > LOADED_SIZE_LIMIT ||
            segment->memory_size > LOADED_SIZE_LIMIT - segment->address)
            return FAIL(error, STATUS_INVALID, "its segments span more than 16 GiB");
        end = segment->address + segment->memory_size;
        while (alignment < segment->alignment)
            alignment *= 2;
    }
    if (end == 0)
        return FAIL(error, STATUS_INVALID, "it has no segment to load");

    void *pages = mmap(NULL, end + alignment, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        return FAIL_ERRNO(error, STATUS_UNABLE, "no memory for its segments");
    loaded->pages = pages;
    loaded->size = end + alignment;
    loaded->base = (address_of(pages) + alignment - 1) & ~(alignment - 1);
    return true;
}

/* Maps the whole pages where the file's alignment allows it, and copies the rest. */
static bool fill(uint8_t *place, Bytes bytes, Backing backing, Error *error)
{
    uint64_t page = (uint64_t)getpagesize();
    uint64_t head = -address_of(place) % page;
    uint64_t offset = address_of(bytes.data) - address_of(backing.bytes) + head;
    if (backing.fd < 0 || offset % page != 0 || bytes.size < head + page) {
        if (bytes.size > 0)
            memcpy(place, bytes.data, bytes.size);
        return true;
    }
    uint64_t body = (bytes.size - head) / page * page;
    if (mmap(place + head, body, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE,
             backing.fd, (off_t)offset) == MAP_FAILED)
        return FAIL_ERRNO(error, STATUS_UNABLE, "cannot map its segments");
    memcpy(place, bytes.data, head);
    memcpy(place + head + body, bytes.data + head + body, bytes.size - head - body);
    return true;
}

static Allocation allocation_of(const LoadedObject *loaded, const ElfSegment *segment)
{
    Allocation allocation = {
        .address = loaded->base + segment->address,
        .size = segment->memory_size,
        .kind = segment->flags & PF_X ? ALLOCATION_CODE : ALLOCATION_MODULE,
        .read_only = !(segment->flags & PF_W),
        .object = loaded,
    };
    if (allocation.kind == ALLOCATION_CODE)
        allocation.label = "a module's code";
    else
        allocation.label = allocation.read_only ? "a module's constants" : "a module's variables";
    return allocation;
}

static const Allocation *segment_holding(const LoadedObject *loaded, uint64_t address,
                                         uint64_t size)
{
    for (size_t i = 0; i < loaded->segments.count; i++) {
        const Allocation *segment = &loaded->segments.items[i];
        uint64_t offset = address - segment->address;
        if (offset < segment->size && size <= segment->size - offset)
            return segment;
    }
    return NULL;
}

static bool resolve(const LoadedObject *loaded, uint32_t index, uint64_t *value, Error *error)
{
    *value = 0;
    if (index == 0 || index >= loaded->symbols.count)
        return true;
    const ElfSymbol *symbol = &loaded->symbols.items[index];
    if (symbol->section == SHN_UNDEF && symbol->binding != STB_WEAK)
        return FAIL(error, STATUS_INVALID, "it uses %s, which nothing defines", symbol->name);
    if (symbol->section != SHN_UNDEF)
        *value = symbol->value + (symbol->section == SHN_ABS ? 0 : loaded->base);
    return true;
}

static bool relocate(const LoadedObject *loaded, ElfRelocation relocation, Error *error)
{
    if (relocation.type == 0)
        return true;
    if (relocation.type >= COUNT_OF(RELOCATION_FORMS) || !RELOCATION_FORMS[relocation.type].size)
        return FAIL(error, STATUS_INVALID, "it has a relocation of the unknown type %" PRIu32,
                    relocation.type);
    RelocationForm form = RELOCATION_FORMS[relocation.type];
    uint64_t place = loaded->base + relocation.address;
    if (!segment_holding(loaded, place, form.size))
        return FAIL(error, STATUS_INVALID, "it has a relocation outside its segments");

    uint64_t value = loaded->base;
    if (!form.from_base && !resolve(loaded, relocation.symbol, &value, error))
        return false;
    value = (value + (uint64_t)relocation.addend - (form.from_place ? place : 0)) >> form.shift;
    memcpy(pointer_to(place), &value, form.size);
    return true;
}

static void bind_managed_variables(LoadedObject *loaded)
{
    for (size_t i = 0; i < loaded->symbols.count; i++) {
        const ElfSymbol *symbol = &loaded->symbols.items[i];
        if (!string_ends_with(symbol->name, MANAGED_SUFFIX))
            continue;
        size_t length = strlen(symbol->name) - strlen(MANAGED_SUFFIX);
        loaded_object_move_managed(loaded, arena_copy(&loaded->arena, symbol->name, length),
                                   pointer_to(loaded->base + symbol->value));
    }
}

bool loaded_object_open(LoadedObject *loaded, const CodeObject *object, Backing backing,
                        Error *error)
{
    const ElfFile *elf = &object->elf;
    if (!object->linked)
        return FAIL(error, STATUS_INVALID, "it is not linked; link it with ld.lld -shared");
    loaded->file = elf->bytes;
    if (!reserve(loaded, elf, error))
        return false;
    for (size_t i = 0; i < elf->segments.count; i++) {
        const ElfSegment *segment = &elf->segments.items[i];
        if (!is_loaded(segment))
            continue;
        Allocation allocation = allocation_of(loaded, segment);
        if (!fill(pointer_to(allocation.address), segment->bytes, backing, error))
            return false;
        LIST_ADD(&loaded->arena, &loaded->segments, allocation);
    }

    AUTO(Arena) arena = {0};
    ElfRelocations relocations = {0};
    if (!elf_file_symbols(&loaded->arena, elf, SHT_DYNSYM, &loaded->symbols, error) ||
        !elf_file_relocations(&arena, elf, &relocations, error))
        return false;
    for (size_t i = 0; i < relocations.count; i++)
        if (!relocate(loaded, relocations.items[i], error))
            return false;
    bind_managed_variables(loaded);
    return true;
}

bool loaded_object_find_variable(const LoadedObject *loaded, const char *name, void **address,
                                 size_t *size)
{
    for (size_t i = 0; i < loaded->symbols.count; i++) {
        const ElfSymbol *symbol = &loaded->symbols.items[i];
        if (symbol->type != STT_OBJECT || symbol->section == SHN_UNDEF ||
            !string_equal(symbol->name, name))
            continue;
        const Allocation *segment =
            segment_holding(loaded, loaded->base + symbol->value, symbol->size);
        *address = pointer_to(loaded->base + symbol->value);
        *size = symbol->size;
        return segment && segment->kind == ALLOCATION_MODULE;
    }
    return false;
}

void loaded_object_move_managed(const LoadedObject *loaded, const char *name, void *storage)
{
    void *place = NULL;
    size_t size = 0;
    if (loaded_object_find_variable(loaded, name, &place, &size) && size == sizeof storage)
        memcpy(place, (const void *)&storage, sizeof storage);
}
