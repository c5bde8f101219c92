/* Chooses a Tensile library file by the rules of the library's own loader. No device is probed. */
#pragma once

#include "base/logger.h"
#include "rocm/install.h"

typedef struct {
    const char *library;   /* "hipblaslt" or "rocblas" */
    const char *type;      /* as in the file names: "SS", "HH", "BB", "DD", ... */
    const char *transpose; /* "NN", "NT", "TN" or "TT" */
    const char *target;    /* a target id in its normal form; only the processor counts */
    uint32_t chip_id;      /* 0 is the processor's default */
    uint32_t cu_count;     /* likewise */
    const System *system;  /* where to look */
} TensileQuery;

typedef struct {
    const char *path;   /* absolute, as we see it; a bare ELF or an offload bundle */
    const char *name;   /* the file's name, for the record */
    const char *reason; /* half a sentence: "it is an exact match for chip 75a0" */
} TensileChoice;

/* HIPBLASLT_TENSILE_LIBPATH or ROCBLAS_TENSILE_LIBPATH names the folder outright. Only without it
 * is an install sought, by install_find with `named_root`. Finding no file is STATUS_UNABLE, with
 * the folders searched and the near misses. The logger gets warnings only. */
MUST_CHECK bool tensile_select(Arena *arena, const char *named_root, const TensileQuery *query,
                               const Logger *logger, TensileChoice *choice, Error *error);

/* The variable that names a library's folder outright. */
const char *tensile_variable(const char *library_name);

/* What `doctor` shows of one library. */
typedef struct {
    const char *title;    /* "hipBLASLt" */
    const char *variable; /* the one that names its folder outright */
    const char *named;    /* that variable's value, or NULL */
    Strings folders;      /* those that exist */
    Strings processors;   /* those that have a file there */
} TensileSurvey;

/* `install` may be NULL. */
TensileSurvey tensile_survey(Arena *arena, const Install *install, const char *library_name);
