#include "softgpu/hip/release.h"

#include "base/file.h"
#include "codeobj/elf_file.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

/* In order of their weight. */
static const struct {
    const char *section;
    const char *opening;
    const char *earlier; /* the digits that may follow it, for a release up to 5.2 */
    const char *later;
} SIGNS[] = {
    {".dynstr", "hip_5.", "", "34567"},        /* a symbol version that it imports */
    {".comment", " roc-5.", "012", "34567"},   /* AMD's compiler */
    {".dynstr", "/rocm-5.", "012", "34567"},   /* its run path */
    {".comment", "clang version 1", "", "67"}, /* the compilers of distributions' 5.5 to 5.7 */
};

static bool has_sign(Bytes text, const char *opening, const char *digits)
{
    char sign[32] = {0};
    char *last = stpcpy(sign, opening);
    for (; *digits; digits++) {
        *last = *digits;
        if (text.size > 0 && memmem(text.data, text.size, sign, strlen(sign)))
            return true;
    }
    return false;
}

bool caller_is_after_rocm_5_2(const void *caller)
{
    Dl_info info;
    struct link_map *object = NULL;
    AUTO(Mapping) mapping = {0};
    AUTO(ElfFile) file = {0};
    Error ignored;
    if (!dladdr1(caller, &info, (void **)&object, RTLD_DL_LINKMAP) ||
        !file_map(*object->l_name ? object->l_name : "/proc/self/exe", &mapping, &ignored) ||
        !elf_file_open(&file, mapping.bytes, &ignored))
        return false;
    for (size_t i = 0; i < COUNT_OF(SIGNS); i++) {
        const ElfSection *section = elf_file_section_named(&file, SIGNS[i].section);
        if (section && has_sign(section->bytes, SIGNS[i].opening, SIGNS[i].later))
            return true;
        if (section && has_sign(section->bytes, SIGNS[i].opening, SIGNS[i].earlier))
            return false;
    }
    return false;
}
