#include "codeobj/container.h"

#include "base/text.h"

#include <sys/mman.h>

void Container_cleanup(Container *container)
{
    if (container->mapping.bytes.size > 0)
        Fd_cleanup(&container->fd);
    Mapping_cleanup(&container->mapping);
    Arena_cleanup(&container->arena);
    *container = (Container){0};
}

size_t codes_count_bundles(DeviceCodes codes)
{
    size_t count = 0;
    for (size_t i = 0; i < codes.count; i++)
        count += i == 0 || codes.items[i].bundle != codes.items[i - 1].bundle;
    return count;
}

void LoadedCode_cleanup(LoadedCode *loaded)
{
    Mapping_cleanup(&loaded->copy);
    *loaded = (LoadedCode){0};
}

uint8_t *loaded_code_allocate(LoadedCode *loaded, uint64_t size, Error *error)
{
    AUTO(Arena) arena = {0};
    uint8_t *const data =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED) {
        error_set(error, STATUS_UNABLE, "there is not enough memory for a code object of %s",
                  size_text(&arena, size));
        return NULL;
    }
    loaded->bytes = loaded->copy.bytes = (Bytes){data, size};
    return data;
}
