/* Finding the device code in each kind of container, and loading it. */
#include "codeobj/container.h"

#include "base/text.h"
#include "codeobj/code_object.h"
#include "codeobj/offload.h"
#include "codeobj/payload_reader.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

static const char not_linked[] =
    "its device code is not linked yet, as under -fgpu-rdc; use the linked program";
static const char no_fat_binary[] = "it has no .hip_fatbin section";

bool is_container(Bytes bytes)
{
    return is_elf(bytes) || is_offload_bundle(bytes) || is_static_library(bytes);
}

static bool read_code_object(Container *container, Bytes bytes, Error *error)
{
    AUTO(CodeObject) object = {0};
    if (!code_object_open(&object, bytes, error))
        return false;
    if (elf_file_is_debug_only(&object.elf)) {
        container->absence = "it has debug information only; use the file that it was split from";
        return true;
    }
    /* A library's member is read as a plain bundle would be that held nothing else. */
    OffloadBundle *bundle = NULL;
    if (container->kind == CONTAINER_ARCHIVE) {
        bundle = ARENA_NEW(&container->arena, OffloadBundle, 1);
        *bundle = (OffloadBundle){(uint64_t)(bytes.data - container->bytes.data), .payload = bytes,
                                  .size = bytes.size};
    }
    LIST_ADD(&container->arena, &container->codes,
             (DeviceCode){.target = object.target, .bundle = bundle, .size = bytes.size});
    return true;
}

static bool has_section(const ElfFile *elf, const char *prefix)
{
    for (size_t i = 0; i < elf->sections.count; i++)
        if (string_starts_with(elf->sections.items[i].name, prefix))
            return true;
    return false;
}

/* Why a host file's fat binary cannot be read, or NULL if it can. */
static const char *fat_binary_absence(const ElfFile *elf, const ElfSection *fat)
{
    const bool hollow = fat && fat->type == SHT_NOBITS;
    const bool debug_only = elf_file_is_debug_only(elf);
    if (!debug_only && has_section(elf, ".rocm_kpack_ref"))
        return "its device code was moved to .kpack files, which fixture does not read; use a "
               "build of it that keeps its fat binary";
    if (hollow || debug_only)
        return "it has debug information only; use the program or library that it was split from";
    if (fat)
        return NULL;
    if (has_section(elf, "__CLANG_OFFLOAD_BUNDLE__") || has_section(elf, ".llvm.offloading"))
        return not_linked;
    return no_fat_binary;
}

static bool read_host(Container *container, Bytes bytes, Error *error)
{
    AUTO(ElfFile) elf = {0};
    if (!elf_file_open(&elf, bytes, error))
        return false;
    const ElfSection *const fat = elf_file_section_named(&elf, ".hip_fatbin");
    container->absence = fat_binary_absence(&elf, fat);
    return container->absence || !fat || offload_read_all(container, fat->bytes, error);
}

static bool refuse_format(Bytes bytes, Error *error)
{
    static const struct {
        const char *magic;
        const char *message;
    } known[] = {
        {"KPAK", "it is a .kpack archive, which fixture does not read; use a build of the library "
                 "that keeps its fat binary"},
        {"!<thin>\n", "it is a thin archive, which only names its members; use one of those, which "
                      "`ar t` lists"},
        {BITCODE_MAGIC, "it is LLVM bitcode, not machine code; build it without -emit-llvm"},
        {"version https://git-lfs", "it is a Git LFS pointer; fetch the file with `git lfs pull`"},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (bytes_start_with(bytes, known[i].magic))
            return FAIL(error, STATUS_INVALID, "%s", known[i].message);
    return FAIL(error, STATUS_INVALID,
                "it is %snot a code object, an offload bundle, an ELF program or library, or a "
                "static library",
                bytes.size == 0 ? "empty, so " : "");
}

static ContainerKind kind_of(Bytes bytes)
{
    if (is_static_library(bytes))
        return CONTAINER_ARCHIVE;
    if (is_offload_bundle(bytes))
        return CONTAINER_BUNDLES;
    return is_code_object(bytes) ? CONTAINER_CODE_OBJECT : CONTAINER_HOST;
}

/* The whole file, or one member. */
static bool read_part(Container *container, Bytes bytes, Error *error)
{
    if (is_offload_bundle(bytes))
        return offload_read_all(container, bytes, error);
    if (is_code_object(bytes))
        return read_code_object(container, bytes, error);
    return is_elf(bytes) ? read_host(container, bytes, error) : refuse_format(bytes, error);
}

bool member_is_container(const ArMember *member)
{
    return bytes_start_with(member->bytes, ELFMAG "\2\1") || is_offload_bundle(member->bytes);
}

/* Most members are the host's alone, so the reason to give is that of one with something to say. */
static bool read_members(Container *container, Error *error)
{
    const char *absence = "none of its members has any";
    if (!ar_members(&container->arena, container->bytes, &container->members, error))
        return false;
    for (size_t i = 0; i < container->members.count; i++) {
        const ArMember *const member = &container->members.items[i];
        const size_t first = container->codes.count;
        container->absence = NULL;
        if (member_is_container(member) && !read_part(container, member->bytes, error))
            return FAIL_WITHIN(error, "%s", member->name);
        for (size_t j = first; j < container->codes.count; j++)
            container->codes.items[j].member = member->name;
        if (container->absence == not_linked)
            LIST_ADD(&container->arena, &container->unlinked, member->name);
        if (container->absence && container->absence != no_fat_binary)
            absence = arena_printf(&container->arena, "%s: %s", member->name, container->absence);
    }
    container->absence = absence;
    return true;
}

bool container_read(Container *container, Bytes bytes, const char *name, Error *error)
{
    container->name = arena_string(&container->arena, name);
    container->bytes = bytes;
    container->kind = kind_of(bytes);
    if (container->kind == CONTAINER_ARCHIVE ? !read_members(container, error)
                                             : !read_part(container, bytes, error))
        return FAIL_WITHIN(error, "%s", name);
    if (container->codes.count > 0)
        container->absence = NULL;
    else if (!container->absence)
        container->absence = "its offload bundles are empty";
    return true;
}

bool container_open(Container *container, const char *path, Error *error)
{
    AUTO(Fd) fd = -1;
    uint64_t size = 0;
    if (!file_open(path, &fd, &size, error))
        return false;
    if (size > 0) {
        const void *const data = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
        if (data == MAP_FAILED)
            return FAIL_ERRNO(error, STATUS_UNABLE, "cannot map %s", path);
        container->mapping.bytes = (Bytes){data, size};
        container->fd = fd;
        fd = -1;
    }
    return container_read(container, container->mapping.bytes, path, error);
}

/* As far as an ELF image's tables and their contents reach. */
static uint64_t elf_image_size(const uint8_t *image)
{
    Elf64_Ehdr header;
    memcpy(&header, image, sizeof header);
    uint64_t size = MAX(sizeof header, header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr));
    size = MAX(size, header.e_phoff + header.e_phnum * sizeof(Elf64_Phdr));
    for (size_t i = 0; i < header.e_shnum; i++) {
        Elf64_Shdr section;
        memcpy(&section, image + header.e_shoff + i * sizeof section, sizeof section);
        if (section.sh_type != SHT_NOBITS)
            size = MAX(size, section.sh_offset + section.sh_size);
    }
    return size;
}

bool container_read_image(Container *container, const void *image, const char *name, Error *error)
{
    /* strncmp stops at the first difference, so other data is not read past its end. */
    if (strncmp(image, ELFMAG "\2\1", SELFMAG + 2) == 0)
        return container_read(container, (Bytes){image, elf_image_size(image)}, name, error);
    if (!is_offload_bundle((Bytes){image, strnlen(image, sizeof "__CLANG_OFFLOAD_BUNDLE__" - 1)}))
        return FAIL(error, STATUS_INVALID, "%s: it is not a code object or an offload bundle",
                    name);

    const uint64_t unbounded = UINT64_C(1) << 40;
    container->name = arena_string(&container->arena, name);
    container->kind = CONTAINER_BUNDLES;
    container->bytes = (Bytes){image, unbounded};
    if (!offload_read(container, container->bytes, &container->bytes.size, error))
        return FAIL_WITHIN(error, "%s", name);
    return container->codes.count > 0 || container_read(container, container->bytes, name, error);
}

bool container_load(const Container *container, const DeviceCode *code, LoadedCode *loaded,
                    Error *error)
{
    if (!code->bundle || code->bundle->compression == COMPRESSION_NONE) {
        const Bytes whole = code->bundle ? code->bundle->payload : container->bytes;
        loaded->bytes = (Bytes){whole.data + code->offset, code->size};
        return true;
    }
    AUTO(PayloadReader) reader = {0};
    payload_reader_open(&reader, container, code->bundle);
    uint8_t *const data = loaded_code_allocate(loaded, code->size, error);
    return (data && payload_reader_skip(&reader, code->offset, error) &&
            payload_reader_read(&reader, data, code->size, error)) ||
           FAIL_WITHIN(error, "%s", container->name);
}
