#include "softgpu/hip/function.h"

#include "softgpu/hip/runtime.h"

bool function_is_valid(const Function *function)
{
    return handles_find(&runtime.functions, function) != NULL;
}
