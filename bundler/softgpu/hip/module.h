/* Code objects on the device. Call these with the lock held. */
#pragma once

#include "base/map.h"
#include "codeobj/container.h"
#include "softgpu/hip/abi.h"
#include "softgpu/hip/function.h"
#include "softgpu/loader.h"

typedef struct Module {
    const void *handle;
    Arena arena;
    Container container;
    LoadedCode code;
    CodeObject object;
    LoadedObject loaded;
    Kernels kernels;
    MetadataLookup lookup;
    Map functions; /* those asked for so far */
    LIST(Function *) function_list;
} Module;

HipError module_load_file(Module **module, const char *path);
/* The program may free the image afterwards. `path` is the file that it is part of, or NULL. */
HipError module_load_image(Module **module, const void *image, const char *path);
/* Waits for the work submitted so far. */
void module_unload(Module *module);

/* NULL if there is no such kernel. */
Function *module_function(Module *module, const char *name);
