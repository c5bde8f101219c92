// Loads one code object and exits. A sanitizer that hooks the runtime does its work in that load.
//
// Build it with -DOBJECT='"path"'. A relative path starts at this program's own folder, so that an
// unpacked bundle runs wherever it is.
#include <hip/hip_runtime.h>

#include <climits>
#include <cstdio>
#include <cstdlib>
#include <string>

#ifndef OBJECT
#error "define OBJECT as a string: the path of the code object to load"
#endif

static std::string locate(const char *object)
{
    char self[PATH_MAX];
    if (object[0] == '/')
        return object;
    if (!realpath("/proc/self/exe", self)) {
        std::perror("consan_load: /proc/self/exe");
        std::exit(EXIT_FAILURE);
    }
    const std::string program = self;
    return program.substr(0, program.rfind('/') + 1) + object;
}

int main()
{
    const std::string path = locate(OBJECT);
    hipModule_t module = nullptr;
    hipError_t status = hipModuleLoad(&module, path.c_str());
    if (status == hipSuccess)
        status = hipModuleUnload(module);
    if (status != hipSuccess) {
        std::fprintf(stderr, "consan_load: cannot load %s: %s (%d)\n", path.c_str(),
                     hipGetErrorName(status), static_cast<int>(status));
        return EXIT_FAILURE;
    }
    std::printf("loaded %s\n", OBJECT);
    return EXIT_SUCCESS;
}
