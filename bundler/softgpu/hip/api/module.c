/* Modules, and finding the kernels and variables in them or in the program. */
#include "softgpu/hip/api/api.h"
#include "softgpu/hip/fatbin.h"

/* HIP_CALL, for a call on a module. */
#define MODULE_CALL(module, result)                                                                \
    HIP_CALL(handles_find(&runtime.modules, module) ? (result) : HIP_INVALID_HANDLE)

EXPORT HipError hipModuleLoad(Module **module, const char *path)
{
    return HIP_CALL(module && path && *path ? module_load_file(module, path) : HIP_INVALID_VALUE);
}

EXPORT HipError hipModuleLoadData(Module **module, const void *image)
{
    return HIP_CALL(module && image ? module_load_image(module, image, NULL) : HIP_INVALID_VALUE);
}
/* The real runtime ignores the options too. */
EXPORT_AS(hipModuleLoadData, hipModuleLoadDataEx);
EXPORT_AS(hipModuleLoadData, hipModuleLoadFatBinary);

static HipError unload(Module *module)
{
    module_unload(module);
    return HIP_SUCCESS;
}

EXPORT HipError hipModuleUnload(Module *module)
{
    return MODULE_CALL(module, unload(module));
}

static HipError get_function(Function **result, Module *module, const char *name)
{
    if (!result || !name || !*name)
        return HIP_INVALID_VALUE;
    Function *function = module_function(module, name);
    return function ? STORE(result, function) : HIP_NOT_FOUND;
}

EXPORT HipError hipModuleGetFunction(Function **function, Module *module, const char *name)
{
    return MODULE_CALL(module, get_function(function, module, name));
}

static HipError get_global(void **address, size_t *size, const Module *module, const char *name)
{
    if ((!address && !size) || !name || !*name)
        return HIP_INVALID_VALUE;
    AUTO(Arena) arena = {0};
    void *found = NULL;
    size_t found_size = 0;
    const char *managed = arena_printf(&arena, "%s" MANAGED_SUFFIX, name);
    if (!loaded_object_find_variable(&module->loaded, managed, &found, &found_size) &&
        !loaded_object_find_variable(&module->loaded, name, &found, &found_size))
        return HIP_NOT_FOUND;
    if (address)
        *address = found;
    if (size)
        *size = found_size;
    return HIP_SUCCESS;
}

EXPORT HipError hipModuleGetGlobal(void **address, size_t *size, Module *module, const char *name)
{
    return MODULE_CALL(module, get_global(address, size, module, name));
}

EXPORT HipError hipGetSymbolAddress(void **address, const void *symbol)
{
    size_t size = 0;
    return HIP_CALL(address ? fatbin_variable(symbol, address, &size) : HIP_INVALID_VALUE);
}

EXPORT HipError hipGetSymbolSize(size_t *size, const void *symbol)
{
    void *address = NULL;
    return HIP_CALL(size ? fatbin_variable(symbol, &address, size) : HIP_INVALID_VALUE);
}

EXPORT HipError hipGetFuncBySymbol(Function **function, const void *stub)
{
    return HIP_CALL(function ? fatbin_function(stub, function) : HIP_INVALID_VALUE);
}

EXPORT const char *hipKernelNameRef(const Function *function)
{
    return HIP_CALL(valid_if(function_is_valid(function))) == HIP_SUCCESS ? function->name : NULL;
}

EXPORT const char *hipKernelNameRefByPtr(const void *stub)
{
    Function *function = NULL;
    return HIP_CALL(fatbin_function(stub, &function)) == HIP_SUCCESS && function ? function->name
                                                                                 : NULL;
}
