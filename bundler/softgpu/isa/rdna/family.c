/* What an RDNA kernel's descriptor asks for, what its waves start with, and buffers' descriptors.
 */
#include "softgpu/isa/rdna/rdna.h"

#include "softgpu/isa/encoding/start.h"
#include "softgpu/isa/number.h"
#include "softgpu/isa/rdna/decode.h"

enum { RDNA_SGPR_LIMIT = 106, SGPR_TTMP_7 = 115, SGPR_TTMP_8 = 116, SGPR_TTMP_9 = 117 };

static const OpcodeTable *const tables[] = {
    &rdna_scalar_opcodes,
    &rdna_scalar_float_opcodes,
    &rdna_control_opcodes,
    &rdna_scalar_memory_opcodes,
    &rdna_transfer_opcodes,
    &rdna_atomic_opcodes,
    &rdna_small_float_opcodes,
    &rdna_sparse_matrix_opcodes,
    &rdna_graphics_opcodes,
    &rdna_integer_opcodes,
    &rdna_bit_opcodes,
    &rdna_single_opcodes,
    &rdna_double_opcodes,
    &rdna_half_opcodes,
    &rdna_division_opcodes,
    &rdna_conversion_opcodes,
    &rdna_comparison_opcodes,
    &rdna_dot_opcodes,
    &rdna_dual_opcodes,
    &rdna_cross_lane_opcodes,
    &rdna_lds_opcodes,
    &rdna_matrix_opcodes,
    NULL,
};

/* OOB_SELECT chooses the check, but nothing is inside an empty buffer. */
static Buffer read_buffer(const uint32_t words[4])
{
    static const BufferRange ranges[] = {RANGE_RECORD, RANGE_INDEX, RANGE_NOTHING, RANGE_OFFSET};
    static const uint32_t stride_scales[] = {1, 4, 8, 32};
    Buffer buffer = {
        .base = words[0] | (uint64_t)(words[1] & 0xffff) << 32,
        .stride = (words[1] >> 16 & 0x3fff) * stride_scales[words[3] >> 18 & 3],
        .swizzled = words[1] >> 30,
        .element_size = words[1] >> 30 == 3 ? 16 : 4,
        .records = words[2],
        .index_stride = 8U << (words[3] >> 21 & 3),
        .adds_lane = words[3] >> 23 & 1,
        .range = ranges[words[3] >> 28 & 3],
    };
    if (buffer.range == RANGE_OFFSET && buffer.swizzled && buffer.stride)
        buffer.range = RANGE_RECORD;
    if (buffer.records == 0)
        buffer.range = RANGE_OFFSET;
    return buffer;
}

static bool start_grid(Grid *grid, Stop *stop)
{
    enum { IN_WAVES_OF_32 = 1 << 10, ON_TWO_COMPUTE_UNITS = 1 << 29 };
    const KernelDescriptor *descriptor = &grid->descriptor;
    if (descriptor->preload)
        return grid_refuse(stop, "its descriptor preloads arguments, which RDNA cannot");
    unsigned lanes = descriptor->properties & IN_WAVES_OF_32 ? 32 : 64;
    unsigned vgprs = ((descriptor->resources_1 & 63) + 1) * (lanes == 32 ? 8 : 4);
    grid->allotment = (Allotment){
        .lanes = (uint16_t)lanes,
        .sgprs = RDNA_SGPR_LIMIT,
        .first_special = RDNA_SGPR_LIMIT,
        .vgprs = (uint16_t)LESSER(vgprs, NAMED_VGPR_LIMIT),
    };
    grid->model = (MemoryModel){
        .split = descriptor->resources_1 & ON_TWO_COMPUTE_UNITS,
        .stores_show_scope = grid->architecture->features & FROM_RDNA4,
    };
    grid->sramecc_off = true;
    start_fill_user_sgprs(grid);
    return true;
}

/* RDNA 4 keeps the ids of the workgroup and the wave in the trap handler's registers. */
static void set_architected_ids(const Grid *grid, Wave *wave)
{
    const uint32_t *id = wave->workgroup->id;
    bool wants_rest =
        grid->descriptor.resources_2 & (WANTS_WORKGROUP_X << 1 | WANTS_WORKGROUP_X << 2);
    wave->scalar[SGPR_TTMP_9] = id[0];
    wave->scalar[SGPR_TTMP_7] = wants_rest ? id[2] << 16 | (id[1] & 0xffff) : 0;
    wave->scalar[SGPR_TTMP_8] = (uint32_t)wants_rest << 30 | wave->index << 25;
}

static void start_wave(const Grid *grid, Wave *wave)
{
    uint32_t mode = start_mode(&grid->descriptor);
    uint32_t *next = start_registers(grid, wave);
    uint32_t information = grid->wave_count;
    if (grid->architecture->features & FROM_RDNA4) {
        mode = (mode & ~(uint32_t)MODE_IEEE) | MODE_CLAMP_NAN;
        set_architected_ids(grid, wave);
    } else {
        next = start_workgroup_ids(grid, wave, next);
        information |= (uint32_t)(wave->index == 0) << 31 | wave->index << 20;
    }
    if (grid->descriptor.resources_2 & WANTS_WORKGROUP_INFO)
        *next = information;
    wave_set_mode(wave, mode);
}

const Family rdna_family = {
    .tables = tables,
    .encoding_name = encoding_name,
    .has_null_register = true,
    .decode = rdna_decode,
    .read_buffer = read_buffer,
    .counter_capacities = {[LOAD_CNT] = 63,
                           [STORE_CNT] = 63,
                           [DS_CNT] = 63,
                           [KM_CNT] = 31,
                           [EXPORT_CNT] = 7,
                           [SAMPLE_CNT] = 63,
                           [BVH_CNT] = 7},
    .lds_counter = DS_CNT,
    .start_grid = start_grid,
    .start_wave = start_wave,
};
