/* The device code in a file: a bare code object, offload bundles (plain or compressed, one or
 * several in a row), the fat binary of a program, library or object file, or a static library
 * of any of these.
 *
 * Nothing here needs libcrypto, so nothing here checks a compressed bundle's hash: extract.h does.
 * Faults are STATUS_INVALID, and messages start with the container's name. */
#pragma once

#include "base/file.h"
#include "codeobj/ar.h"
#include "codeobj/target.h"

typedef enum {
    CONTAINER_CODE_OBJECT,
    CONTAINER_BUNDLES,
    CONTAINER_HOST,    /* a host ELF file; it may hold no device code at all */
    CONTAINER_ARCHIVE, /* a static library; likewise */
} ContainerKind;

typedef enum { COMPRESSION_NONE, COMPRESSION_ZLIB, COMPRESSION_ZSTD } Compression;

/* One offload bundle, as it is stored. */
typedef struct {
    uint64_t offset; /* in the container */
    Compression compression;
    unsigned version; /* of the compressed format; 0 if plain */
    Bytes payload;    /* the compressed stream, or the plain bundle */
    uint64_t size;    /* once decompressed */
    uint64_t hash;    /* the first 8 bytes of the decompressed bytes' MD5 */
} OffloadBundle;

/* One code object. The empty host entry of a bundle is not listed. */
typedef struct {
    Target target;
    const char *id;              /* the bundle's name for it; NULL for a bare object */
    const OffloadBundle *bundle; /* NULL if the container is a bare object */
    uint64_t offset;             /* in the decompressed bundle */
    uint64_t size;
    const char *member; /* of a static library; else NULL */
} DeviceCode;

typedef LIST(DeviceCode) DeviceCodes;

/* Start it as `{0}`. Several threads may read from one. */
typedef struct {
    Arena arena;
    Mapping mapping; /* empty if the bytes are the caller's */
    Fd fd;           /* the mapped file */
    const char *name;
    Bytes bytes;
    ContainerKind kind;
    DeviceCodes codes;   /* in the file's order */
    const char *absence; /* if there are no codes: why, such as debug-only or .kpack */
    ArMembers members;   /* of a static library */
    Strings unlinked;    /* those of them whose device code waits for a linker, and is not listed */
} Container;
void Container_cleanup(Container *container);

/* Whether the bytes start like any of the above. */
bool is_container(Bytes bytes);

/* Whether a library's member is one that is read. Others, such as bitcode, are passed over. */
bool member_is_container(const ArMember *member);

/* Each reads only tables of contents. */
MUST_CHECK bool container_open(Container *container, const char *path, Error *error);
/* Borrows the bytes. */
MUST_CHECK bool container_read(Container *container, Bytes bytes, const char *name, Error *error);
/* One code object or one bundle at a pointer without a size, as the HIP API passes it. Its own
 * headers are trusted to say where it ends. */
MUST_CHECK bool container_read_image(Container *container, const void *image, const char *name,
                                     Error *error);

/* How many bundles they lie in; a bare object counts as one. */
size_t codes_count_bundles(DeviceCodes codes);

/* The codes that run on `target`. Of those in one bundle, a generic one yields to one for the very
 * processor, as in the runtime. */
DeviceCodes container_fitting(Arena *arena, const Container *container, Target target);
/* "gfx906, gfx90a:xnack-": each target once; "" if there is none. */
const char *container_targets_text(Arena *arena, const Container *container);
/* The one code that fits, or if `index` is not NULL, that one among those that fit, from 0. Where
 * there is none or a choice, the message lists what there is. */
MUST_CHECK bool container_select(const Container *container, Target target, const uint64_t *index,
                                 DeviceCode *code, Error *error);

/* A code object's bytes: the container's own, or a decompressed copy. Start it as `{0}`. */
typedef struct {
    Bytes bytes;
    Mapping copy;
} LoadedCode;
void LoadedCode_cleanup(LoadedCode *loaded);
/* Makes room for a copy, to be filled by the caller. NULL is a failure. */
uint8_t *loaded_code_allocate(LoadedCode *loaded, uint64_t size, Error *error);

/* The container must outlive the result. */
MUST_CHECK bool container_load(const Container *container, const DeviceCode *code,
                               LoadedCode *loaded, Error *error);
