/* Code objects on the device, and their kernels. Call these with the lock held. */
#pragma once

#include "base/map.h"
#include "codeobj/container.h"
#include "codeobj/metadata.h"
#include "softgpu/hip/abi.h"
#include "softgpu/loader.h"
#include "softgpu/report.h"

typedef struct {
    const void *handle;
    struct Module *module;
    const char *name;
    const void *stub; /* by which the program launches it, or NULL */
    uint64_t descriptor;
    KernelMetadata metadata;
    uint32_t kernarg_size; /* that holds every argument */
    uint32_t dynamic_lds_limit;
    ReportTally dispatches;
    ReportTally unfinished;
} Function;

typedef struct Module {
    const void *handle;
    Arena arena;
    Container container;
    LoadedCode code;
    CodeObject object;
    Image image;
    Kernels kernels;
    MetadataLookup lookup;
    Map functions; /* those asked for so far */
    LIST(Function *) function_list;
} Module;

/* A kernel's arguments may take up this many bytes. */
enum { KERNARG_SIZE_LIMIT = 1024 * 1024 };

HipError module_load_file(Module **module, const char *path);
/* The program may free the image afterwards. `path` is the file that it is part of, or NULL. */
HipError module_load_image(Module **module, const void *image, const char *path);
/* Waits for the work submitted so far. */
void module_unload(Module *module);

/* NULL if there is no such kernel. */
Function *module_function(Module *module, const char *name);
bool function_is_valid(const Function *function);
