#include "softgpu/hip/module.h"

#include "codeobj/sanitizer.h"
#include "softgpu/hip/block.h"
#include "softgpu/hip/launch.h"
#include "softgpu/hip/queue.h"
#include "softgpu/hip/runtime.h"
#include "softgpu/hip/watch.h"

#include <stdlib.h>
#include <string.h>

/* A smaller object is copied, so that the program may replace its file. */
enum { LAZY_LOAD_THRESHOLD = 16 * 1024 * 1024 };
enum { OLDEST_CODE_OBJECT_VERSION = 3, NEWEST_CODE_OBJECT_VERSION = 6 };

/* A finding may yet name one of its instructions, so under the sanitizer its memory stays. */
static void destroy(Module *module)
{
    for (size_t i = 0; i < module->function_list.count; i++)
        handles_remove(&runtime.functions, module->function_list.items[i]);
    for (size_t i = 0; i < module->loaded.segments.count; i++)
        memory_remove(&runtime.memory, module->loaded.segments.items[i].address);
    runtime.unloads++;
    if (runtime.sanitize) {
        LIST_ADD(&runtime.arena, &runtime.unloaded, handles_take(&runtime.modules, module));
        return;
    }
    LoadedObject_cleanup(&module->loaded);
    CodeObject_cleanup(&module->object);
    LoadedCode_cleanup(&module->code);
    Container_cleanup(&module->container);
    Arena_cleanup(&module->arena);
    handles_remove(&runtime.modules, module);
}

/* The real runtime gives only the code; the reason spares the user a search. */
static HipError refuse(HipError result, const Error *error)
{
    runtime_tell(error->message);
    if (error->status != STATUS_UNABLE)
        return result;
    runtime_note(EVENT_NO_MEMORY, "%s", error->message);
    return HIP_OUT_OF_MEMORY;
}

static HipError choose_code(Module *module, DeviceCode *code)
{
    const Container *container = &module->container;
    DeviceCodes fitting = container_fitting(&module->arena, container, runtime_full_target());
    if (fitting.count == 0)
        fitting = container_fitting(&module->arena, container, runtime.target);
    if (fitting.count > 0) {
        *code = fitting.items[0];
        return HIP_SUCCESS;
    }
    const char *held = container_targets_text(&module->arena, container);
    TargetText device = target_text(runtime.target);
    runtime_complain(EVENT_WRONG_TARGET,
                     arena_printf(&module->arena,
                                  "%s holds code for %s, and the device is %s; compile it with "
                                  "--offload-arch=%s",
                                  container->name, *held ? held : "no GPU", device.id, device.id));
    return HIP_NO_BINARY_FOR_GPU;
}

static bool lay_out(Module *module, const DeviceCode *code, Fd file, Error *error)
{
    Bytes bytes = module->code.bytes;
    Backing backing = {-1, NULL};
    bool is_stored_plainly = !code->bundle || code->bundle->compression == COMPRESSION_NONE;
    if (is_stored_plainly && file >= 0 && bytes.size >= LAZY_LOAD_THRESHOLD)
        backing = (Backing){file, module->container.bytes.data};
    else if (is_stored_plainly)
        bytes.data = (const uint8_t *)arena_copy(&module->arena, bytes.data, bytes.size);

    if (!code_object_open(&module->object, bytes, error))
        return false;
    unsigned version = module->object.version;
    if (version < OLDEST_CODE_OBJECT_VERSION || version > NEWEST_CODE_OBJECT_VERSION)
        runtime_stop("%s: the CPU device does not load code objects of version %u",
                     module->container.name, version);
    if (!target_fits(module->object.target, runtime.target))
        return FAIL(error, STATUS_INVALID, "its entry for %s holds code for %s",
                    target_text(code->target).id, target_text(module->object.target).id);
    /* Such code reads the sanitizer's shadow of memory, which is in no allocation. */
    if (code_object_is_sanitized(&module->object))
        runtime_stop("%s " SANITIZED_CODE_PROBLEM, module->container.name);
    if (!loaded_object_open(&module->loaded, &module->object, backing, error) ||
        !code_object_kernels(&module->arena, &module->object, &module->kernels, error))
        return false;
    for (size_t i = 0; i < module->loaded.segments.count; i++)
        allocation_expose(module->loaded.segments.items[i]);
    return true;
}

/* The compiler gathers the constructors and destructors of device variables in a kernel each. */
static void run_if_present(Module *module, const char *kernel)
{
    Function *function = module_function(module, kernel);
    if (function)
        launch_for_runtime(function);
}

static HipError load_from_container(Module *module, Fd file, const char *path)
{
    if (module->container.kind != CONTAINER_CODE_OBJECT &&
        module->container.kind != CONTAINER_BUNDLES)
        return HIP_INVALID_IMAGE;
    DeviceCode code = {0};
    HipError result = choose_code(module, &code);
    if (result != HIP_SUCCESS)
        return result;
    Error error = {0};
    if (!container_load(&module->container, &code, &module->code, &error))
        return refuse(HIP_INVALID_IMAGE, &error);
    if (!lay_out(module, &code, file, &error)) {
        error_add_context(&error, "cannot load %s", module->container.name);
        return refuse(HIP_SHARED_OBJECT_INIT_FAILED, &error);
    }
    watch_log_load(path, module->container.bytes, module->code.bytes);
    run_if_present(module, "amdgcn.device.init");
    return HIP_SUCCESS;
}

static HipError hand_over(Module **place, Module *module, HipError result)
{
    if (result == HIP_SUCCESS)
        *place = module;
    else
        destroy(module);
    return result;
}

HipError module_load_file(Module **module, const char *path)
{
    AUTO(Fd) file = -1;
    Error error = {0};
    if (!file_open(path, &file, NULL, &error))
        return HIP_FILE_NOT_FOUND;
    Module *loaded = handles_add(&runtime.modules, NULL, sizeof *loaded);
    return hand_over(module, loaded,
                     container_open(&loaded->container, arena_string(&loaded->arena, path), &error)
                         ? load_from_container(loaded, file, path)
                         : refuse(HIP_INVALID_IMAGE, &error));
}

HipError module_load_image(Module **module, const void *image, const char *path)
{
    Error error = {0};
    Module *loaded = handles_add(&runtime.modules, NULL, sizeof *loaded);
    const char *name = arena_string(&loaded->arena, path ? path : "the image in memory");
    return hand_over(module, loaded,
                     container_read_image(&loaded->container, image, name, &error)
                         ? load_from_container(loaded, -1, path)
                         : refuse(HIP_INVALID_IMAGE, &error));
}

static void destroy_from_queue(const void *data)
{
    runtime_lock();
    Module *module = handles_find(&runtime.modules, *(const void *const *)data);
    if (module)
        destroy(module);
    runtime_unlock();
}

void module_unload(Module *module)
{
    run_if_present(module, "amdgcn.device.fini");
    const void *handle = module;
    queue_perform((Work){WORK_CHORE, destroy_from_queue, (const void *)&handle, sizeof handle});
}

static uint32_t kernarg_size_of(const KernelMetadata *metadata)
{
    uint32_t size = metadata->kernarg_size;
    for (size_t i = 0; i < metadata->arguments.count; i++) {
        const KernelArgument *argument = &metadata->arguments.items[i];
        if (size < argument->offset + argument->size)
            size = argument->offset + argument->size;
    }
    if (size > KERNARG_SIZE_LIMIT)
        runtime_stop("%s takes more than 1 MiB of arguments", metadata->name);
    return size;
}

Function *module_function(Module *module, const char *name)
{
    Function *function = map_get(&module->functions, name);
    const Kernel *kernel = function ? NULL : kernels_find(module->kernels, name);
    if (!kernel)
        return function;
    KernelMetadata metadata = {0};
    Error error = {0};
    if (!metadata_look_up(&module->arena, &module->object, &module->lookup, name, &metadata,
                          &error)) {
        runtime_tell(error.message);
        return NULL;
    }

    uint32_t lds_size = runtime.architecture->lds_size;
    function = handles_add(&runtime.functions, NULL, sizeof *function);
    *function = (Function){
        .handle = function,
        .module = module,
        .name = kernel->name,
        .descriptor = module->loaded.base + kernel->descriptor_address,
        .metadata = metadata,
        .kernarg_size = kernarg_size_of(&metadata),
    };
    if (metadata.group_segment_size < lds_size)
        function->dynamic_lds_limit = lds_size - metadata.group_segment_size;
    if (metadata.max_workgroup_size == 0 || metadata.max_workgroup_size > WORKGROUP_SIZE_LIMIT)
        function->metadata.max_workgroup_size = WORKGROUP_SIZE_LIMIT;
    map_add(&module->arena, &module->functions, function->name, function);
    LIST_ADD(&module->arena, &module->function_list, function);
    return function;
}
