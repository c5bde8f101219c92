#include "softgpu/hip/fatbin.h"

#include "base/path.h"
#include "softgpu/hip/block.h"
#include "softgpu/hip/call.h"
#include "softgpu/hip/runtime.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

enum { WRAPPER_MAGIC = 0x48495046 }; /* "HIPF" */

typedef struct {
    uint32_t magic;
    uint32_t version;
    const void *image;
} Wrapper;

typedef struct FatBinary FatBinary;

typedef enum { SYMBOL_KERNEL, SYMBOL_VARIABLE, SYMBOL_MANAGED } SymbolKind;

typedef struct {
    const void *address; /* in the host program */
    FatBinary *binary;
    SymbolKind kind;
    const char *name; /* in the device code */
    void *storage;    /* of a managed variable */
} HostSymbol;

struct FatBinary {
    Arena arena;
    const Wrapper *wrapper;
    const char *path; /* of the file that holds it, or NULL */
    LIST(HostSymbol *) symbols;
    Module *module;
    HipError failure; /* of the one attempt to load it */
};

static const char *file_holding(Arena *arena, const void *address)
{
    Dl_info info;
    struct link_map *object = NULL;
    if (!dladdr1(address, &info, (void **)&object, RTLD_DL_LINKMAP))
        return NULL;
    const char *path = *object->l_name ? object->l_name : "/proc/self/exe";
    Error ignored;
    return path_resolve(arena, path, &path, &ignored) ? path : info.dli_fname;
}

static HipError load(FatBinary *binary)
{
    if (binary->module || binary->failure)
        return binary->failure;
    const char *path = binary->path;
    if (binary->wrapper->magic != WRAPPER_MAGIC)
        runtime_stop("%s: the CPU device does not load device code from outside the program, such "
                     "as from .kpack files",
                     path ? path : "the program");
    binary->failure = module_load_image(&binary->module, binary->wrapper->image, path);
    for (size_t i = 0; binary->module && i < binary->symbols.count; i++) {
        const HostSymbol *symbol = binary->symbols.items[i];
        if (symbol->kind == SYMBOL_MANAGED)
            loaded_object_move_managed(&binary->module->loaded, symbol->name, symbol->storage);
    }
    return binary->failure;
}

HipError fatbin_function(const void *stub, Function **function)
{
    const HostSymbol *symbol = handles_find(&runtime.host_symbols, stub);
    if (!symbol || symbol->kind != SYMBOL_KERNEL || load(symbol->binary) != HIP_SUCCESS)
        return HIP_INVALID_DEVICE_FUNCTION;
    *function = module_function(symbol->binary->module, symbol->name);
    if (!*function)
        return HIP_INVALID_DEVICE_FUNCTION;
    (*function)->stub = stub;
    return HIP_SUCCESS;
}

HipError fatbin_variable(const void *shadow, void **address, size_t *size)
{
    const HostSymbol *symbol = handles_find(&runtime.host_symbols, shadow);
    if (!symbol || symbol->kind == SYMBOL_KERNEL)
        return HIP_INVALID_SYMBOL;
    if (symbol->kind == SYMBOL_MANAGED) {
        *address = symbol->storage;
        *size = allocation_at(symbol->storage)->size;
        return HIP_SUCCESS;
    }
    if (load(symbol->binary) != HIP_SUCCESS)
        return symbol->binary->failure;
    return loaded_object_find_variable(&symbol->binary->module->loaded, symbol->name, address, size)
               ? HIP_SUCCESS
               : HIP_INVALID_SYMBOL;
}

/* Registering does not start the runtime, as the program may yet set *_VISIBLE_DEVICES. */
static FatBinary *register_binary(const Wrapper *wrapper)
{
    FatBinary *binary = allocated(calloc(1, sizeof *binary));
    binary->wrapper = wrapper;
    binary->path = file_holding(&binary->arena, wrapper);
    return binary;
}
EXPORT_AS(register_binary, __hipRegisterFatBinary);

static void unregister_binary(FatBinary *binary)
{
    runtime_lock();
    for (size_t i = 0; i < binary->symbols.count; i++)
        handles_remove(&runtime.host_symbols, binary->symbols.items[i]->address);
    if (binary->module)
        module_unload(binary->module);
    runtime_unlock();
    Arena_cleanup(&binary->arena);
    free(binary);
}
EXPORT_AS(unregister_binary, __hipUnregisterFatBinary);

/* Several source files may register one template's instance. The first stands. */
static void register_symbol(HostSymbol symbol)
{
    runtime_lock();
    HostSymbol *entry = handles_add(&runtime.host_symbols, symbol.address, sizeof symbol);
    if (entry) {
        *entry = symbol;
        LIST_ADD(&symbol.binary->arena, &symbol.binary->symbols, entry);
    }
    runtime_unlock();
}

/* The compiler passes more arguments to these two, which no runtime reads. */
static void register_function(FatBinary *binary, const void *stub, const char *name)
{
    register_symbol((HostSymbol){stub, binary, SYMBOL_KERNEL, name});
}
EXPORT_AS(register_function, __hipRegisterFunction);

static void register_variable(FatBinary *binary, const void *shadow, const char *name)
{
    register_symbol((HostSymbol){shadow, binary, SYMBOL_VARIABLE, name});
}
EXPORT_AS(register_variable, __hipRegisterVar);

/* Under the new offload driver a program imports these two whether or not it has a texture or a
 * surface. One that uses any needs other calls as well, and is refused for those. */
static void register_image(void)
{
}
EXPORT_AS(register_image, __hipRegisterSurface);
EXPORT_AS(register_image, __hipRegisterTexture);

/* The host may use the variable before it makes any call, so it is allocated now. */
static void register_managed(FatBinary *binary, void **pointer, const void *initial,
                             const char *name, size_t size)
{
    call_begin("__hipRegisterManagedVar");
    if (block_allocate(pointer, size, ALLOCATION_MANAGED, 0, "a __managed__ variable") || !*pointer)
        runtime_give_up("no memory for the managed variable %s", name);
    Block *block = allocation_at(*pointer)->owner;
    block->permanent = true;
    memcpy(*pointer, initial, size);
    runtime_unlock();
    register_symbol((HostSymbol){*pointer, binary, SYMBOL_MANAGED, name, *pointer});
}
EXPORT_AS(register_managed, __hipRegisterManagedVar);
