/* Containers, ELF files, kernels, metadata, host facts, and the comparison of two of them. */
#include "codeobj/compare.h"
#include "codeobj/extract.h"
#include "codeobj/host.h"
#include "codeobj/metadata.h"

#include <stdlib.h>
#include <string.h>

/* A small input may rightly decompress to far more than a fuzzer can afford. */
enum { LARGEST_BUNDLE = 1 << 20, MOST_CODES = 8 };

static void read_code_object(Bytes bytes)
{
    AUTO(Arena) arena = {0};
    AUTO(CodeObject) object = {0};
    Error error = {0};
    Kernels kernels;
    ElfRelocations relocations;
    KernelMetadata metadata;
    if (!code_object_open(&object, bytes, &error) ||
        !elf_file_relocations(&arena, &object.elf, &relocations, &error) ||
        !code_object_kernels(&arena, &object, &kernels, &error))
        return;
    for (size_t i = 0; i < kernels.count && i < MOST_CODES; i++) {
        const Bytes code = kernel_instructions(&kernels.items[i]);
        arena_copy(&arena, code.data, code.size);
        if (metadata_find(&arena, &object, kernels.items[i].name, &metadata, &error) &&
            strcmp(metadata.name, kernels.items[i].name) != 0)
            abort();
    }
}

static bool is_affordable(const Container *container)
{
    for (size_t i = 0; i < container->codes.count; i++)
        if (container->codes.items[i].bundle &&
            container->codes.items[i].bundle->size > LARGEST_BUNDLE)
            return false;
    return container->codes.count <= MOST_CODES;
}

static void read_codes(const Container *container)
{
    Error error = {0};
    DeviceCode chosen;
    for (size_t i = 0; i < container->codes.count; i++) {
        const DeviceCode *const code = &container->codes.items[i];
        AUTO(LoadedCode) checked = {0};
        AUTO(LoadedCode) unchecked = {0};
        const bool loads = container_load(container, code, &unchecked, &error);
        if (extract_load(container, code, &checked, &error) &&
            !(loads && bytes_equal(checked.bytes, unchecked.bytes)))
            abort();
        if (loads)
            read_code_object(unchecked.bytes);
        if (container_select(container, code->target, NULL, &chosen, &error) &&
            !target_fits(chosen.target, code->target))
            abort();
    }
}

/* An input is one file, or two with a separator between them. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char separator[] = "<second file>";
    const uint8_t *const middle = memmem(data, size, separator, strlen(separator));
    const Bytes first = {data, middle ? (uint64_t)(middle - data) : size};
    AUTO(Arena) arena = {0};
    AUTO(Container) a = {0};
    AUTO(Container) b = {0};
    Error error = {0};
    HostFacts facts;
    if (!container_read(&a, first, "a", &error) || !is_affordable(&a))
        return 0;
    read_codes(&a);
    if (!host_facts_parse(&arena, first, HOST_SYMBOLS, &facts, &error) && !error.message[0])
        abort();
    if (!middle)
        return 0;

    const Bytes second = {middle + strlen(separator), size - first.size - strlen(separator)};
    Comparison comparison;
    if (container_read(&b, second, "b", &error) && is_affordable(&b) &&
        compare_containers(&arena, &a, &b, &comparison, &error) &&
        ((comparison.ways == 0) != bytes_equal(first, second) ||
         !*comparison_summary(&arena, &comparison)))
        abort();
    return 0;
}
