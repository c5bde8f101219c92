#include "softgpu/isa/vector/path.h"

#define QUOTED(word) #word
#define NAME_OF(path) QUOTED(path)

static const Family *const families[] = {
    &ON_PATH(integer_family),
    &ON_PATH(bit_family),
    &ON_PATH(single_family),
    &ON_PATH(double_family),
    &ON_PATH(half_family),
    &ON_PATH(division_family),
    &ON_PATH(conversion_family),
    &ON_PATH(comparison_family),
    &ON_PATH(dot_family),
    &ON_PATH(cross_lane_family),
    &ON_PATH(lds_family),
    &ON_PATH(matrix_family),
    NULL,
};

const HostPath ON_PATH(host_path) = {NAME_OF(HOST_PATH), families, execute_flat, execute_buffer,
                                     execute_lds};
