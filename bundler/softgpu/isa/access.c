#include "softgpu/isa/access.h"

/* A window into a larger allocation reaches so far to each side. */
#define WINDOW_REACH (UINT64_C(1) << 30)

static bool holds(const Allocation *allocation, uint64_t address)
{
    return address - allocation->address < allocation->size;
}

static const Allocation *find_allocation(const Grid *grid, Op *op, uint64_t address)
{
    if (holds(&grid->page_allocation, address))
        return &grid->page_allocation;
    return memory_find_again(grid->memory, address, &op->memory.hint);
}

bool access_window_anew(Wave *wave, Op *op, uint64_t address, uint32_t size, unsigned lane,
                        Window *window)
{
    Access access = op->operation->access;
    const Allocation *allocation = find_allocation(wave->workgroup->grid, op, address);
    const char *detail = NULL;
    if (allocation && allocation->read_only && access != ACCESS_READ) {
        detail = "that memory is read-only";
    } else if (allocation) {
        uint64_t end = allocation->address + allocation->size;
        uint64_t block = op->kind == OP_SCALAR_MEMORY ? SCALAR_LOAD_BLOCK : VECTOR_LOAD_BLOCK;
        uint64_t reach = access == ACCESS_READ ? (end + block - 1) & -block : end;
        if (size <= reach - address) {
            uint64_t first = allocation->address;
            uint64_t last = reach - size < end ? reach - size : end - 1;
            if (address - first >= WINDOW_REACH)
                first = address - WINDOW_REACH;
            if (last - address >= WINDOW_REACH)
                last = address + WINDOW_REACH - 1;
            *window = (Window){pointer_to(first), (uint32_t)(last - first),
                               allocation->kind == ALLOCATION_DEVICE ||
                                   allocation->kind == ALLOCATION_MODULE};
            if (size == op->operation->size) {
                op->memory.window = *window;
                op->memory.window_grid = wave->workgroup->grid;
                op->memory.window_removals = wave->workgroup->memory->removals;
            }
            return true;
        }
    }
    wave_fault(wave, op, (Fault){SPACE_GLOBAL, access, address, size, lane, detail});
    return false;
}
