/* Every file in this folder is compiled once for each host path, so each name that they share takes
 * the path's name as a suffix. */
#pragma once

#include "softgpu/isa/set.h"

#ifndef HOST_PATH
#define HOST_PATH portable
#endif

#define JOINED(name, path) name##_##path
#define SUFFIXED(name, path) JOINED(name, path)
#define ON_PATH(name) SUFFIXED(name, HOST_PATH)

#define execute_lanes ON_PATH(execute_lanes)
#define execute_flat ON_PATH(execute_flat)
#define execute_buffer ON_PATH(execute_buffer)
#define execute_lds ON_PATH(execute_lds)

Execute execute_lanes, execute_flat, execute_buffer, execute_lds;

extern const Family ON_PATH(integer_family), ON_PATH(bit_family), ON_PATH(single_family),
    ON_PATH(double_family), ON_PATH(half_family), ON_PATH(division_family),
    ON_PATH(conversion_family), ON_PATH(comparison_family), ON_PATH(dot_family),
    ON_PATH(cross_lane_family), ON_PATH(lds_family), ON_PATH(matrix_family);
