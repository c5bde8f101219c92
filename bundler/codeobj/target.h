/* Target ids, such as gfx90a:sramecc+:xnack-, and the rules for which code runs where. */
#pragma once

#include "base/error.h"
#include "base/list.h"

#include <stdint.h>

typedef struct {
    const char *name;
    uint8_t machine; /* the low byte of an ELF header's flags */
    bool has_xnack;
    bool has_sramecc;
    const char *generic; /* the generic target that covers it, or NULL */
} Processor;

/* Each is NULL for a processor that we do not know. Names are in lower case. */
const Processor *processor_named(const char *name);
const Processor *processor_of_machine(unsigned machine);
/* From the KFD topology's gfx_target_version: 90010 is gfx90a. */
const Processor *processor_of_kfd_version(uint64_t version);
/* Every known processor, generic ones too, by generation. */
Strings processor_names(Arena *arena);
bool processor_is_generic(const Processor *processor);

typedef enum { FEATURE_ANY, FEATURE_OFF, FEATURE_ON } Feature;

/* False only where one is on and the other off. */
bool feature_fits(Feature code, Feature device);

enum { PROCESSOR_NAME_SIZE = 32 };

/* A plain value. One that was found in a file may name a processor that we do not know. */
typedef struct {
    char processor[PROCESSOR_NAME_SIZE];
    Feature sramecc;
    Feature xnack;
} Target;

/* Returned by value, so that `target_text(target).id` can stand in an argument list. */
typedef struct {
    char id[PROCESSOR_NAME_SIZE + sizeof ":sramecc+:xnack+"];
} TargetText;

/* A target as a user types it: in any case, with its features in any order. An unknown processor,
 * or a feature that the processor lacks, is STATUS_INVALID, with the near name if there is one. */
MUST_CHECK bool target_parse(const char *text, Target *target, Error *error);
/* A target as a tool wrote it, after a triple in any spelling or alone:
 * "amdgcn-amd-amdhsa--gfx90a:xnack-", "amdgpu9.0a-amd-amdhsa--gfx90a". The processor need not be
 * known. */
MUST_CHECK bool target_parse_isa(const char *text, Target *target);

/* The normal form: lower case, sramecc before xnack. */
TargetText target_text(Target target);
bool target_equal(Target a, Target b);

/* Whether code built for `code` runs on `device`. The processor must be the same, or covered by a
 * generic one. A feature that either side leaves open fits both settings. */
bool target_fits(Target code, Target device);
