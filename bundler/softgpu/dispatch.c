#include "softgpu/dispatch.h"

void Machine_cleanup(Machine *machine)
{
    *machine = (Machine){0};
}

bool machine_dispatch(Machine *machine, const Dispatch *dispatch, Stop *stop)
{
    (void)machine;
    (void)dispatch;
    *stop = (Stop){.kind = STOP_UNSUPPORTED, .detail = "no instruction is implemented yet"};
    return false;
}

void machine_forget_code(Machine *machine)
{
    (void)machine;
}
