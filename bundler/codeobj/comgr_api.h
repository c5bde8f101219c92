/* The few calls of amd_comgr 2 and 3 that we use, declared here so that building needs no ROCm. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Data, a metadata node or a disassembler. */
typedef struct {
    uint64_t handle;
} ComgrHandle;

typedef int ComgrStatus;

enum { COMGR_SUCCESS = 0, COMGR_ERROR = 1 };
enum { COMGR_DATA_EXECUTABLE = 8 };
enum { COMGR_NODE_STRING = 1, COMGR_NODE_MAP = 2, COMGR_NODE_LIST = 3 };

typedef uint64_t ComgrRead(uint64_t from, char *to, uint64_t size, void *context);
typedef void ComgrPrint(const char *instruction, void *context);
typedef void ComgrAnnotate(uint64_t address, void *context);
typedef ComgrStatus ComgrVisit(ComgrHandle key, ComgrHandle value, void *context);

/* Each is the function amd_comgr_NAME. */
typedef struct ComgrApi {
    void (*get_version)(size_t *major, size_t *minor);
    ComgrStatus (*get_isa_count)(size_t *count);
    ComgrStatus (*get_isa_name)(size_t index, const char **name);
    ComgrStatus (*create_data)(int kind, ComgrHandle *data);
    ComgrStatus (*set_data)(ComgrHandle data, size_t size, const char *bytes);
    ComgrStatus (*get_data_metadata)(ComgrHandle data, ComgrHandle *node);
    ComgrStatus (*get_metadata_kind)(ComgrHandle node, int *kind);
    ComgrStatus (*get_metadata_string)(ComgrHandle node, size_t *size, char *string);
    ComgrStatus (*iterate_map_metadata)(ComgrHandle node, ComgrVisit *visit, void *context);
    ComgrStatus (*get_metadata_list_size)(ComgrHandle node, size_t *size);
    ComgrStatus (*index_list_metadata)(ComgrHandle node, size_t index, ComgrHandle *element);
    ComgrStatus (*create_disassembly_info)(const char *isa, ComgrRead *read, ComgrPrint *print,
                                           ComgrAnnotate *annotate, ComgrHandle *disassembler);
    ComgrStatus (*disassemble_instruction)(ComgrHandle disassembler, uint64_t address,
                                           void *context, uint64_t *size);
} ComgrApi;
