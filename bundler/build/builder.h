/* How one kind of fixture is made. A new kind is one file that defines a Builder, and one row in
 * job.c's table. Caching, comparing and placing the result are the same for all kinds. */
#pragma once

#include "build/product.h"
#include "build/session.h"

/* The work on one fixture. One thread has it. */
typedef struct {
    BuildSession *session;
    const Fixture *fixture;
    const struct Builder *builder;
    Arena *arena; /* the session's */
    const Logger *logger;
    const char *output; /* the fixture's absolute path */
    Moment began;

    const ToolchainIdentity *identity; /* set by job_identify, if a compiler may have a part */
    RecordFixture *made; /* the plan fills in what goes into it, and the job what came out */
    Record record;       /* holds `made` alone */
    KnownFile source;    /* of a fixture that is taken from one file */
    const char *program; /* of a command: its first word, as the sandbox must be given it */
    Record previous;     /* how the cache says that it was made last time; may be empty */
    bool perturbed;      /* this is a second making, so vary what ought not to matter */
} Job;

typedef enum {
    KEEP_NOTHING, /* it is its source, byte for byte */
    KEEP_DIGEST,  /* the bytes are large, and as quickly made again as copied from the cache */
    KEEP_BYTES,
} Keeping;

typedef struct Builder {
    Keeping keeping; /* what the cache holds of it */
    /* Says what will go in: made->command, outside and mode, and the inputs unless it is staged. It
     * writes nothing. */
    bool (*plan)(Job *job, Error *error);
    /* Fills a product whose draft is open, from the very inputs that were planned. */
    bool (*make)(const Job *job, Product *product, Error *error);
} Builder;

extern const Builder builder_program;
extern const Builder builder_kernel;
extern const Builder builder_tensile;
extern const Builder builder_extract;
extern const Builder builder_file;
extern const Builder builder_command;

/* Waits for the toolchain's identity and puts it in the record, if the fixture is compiled or is a
 * command whose key needs it. */
MUST_CHECK bool job_identify(Job *job, Error *error);

/* Fails unless the two are the same: a planned input has changed under the build. */
MUST_CHECK bool input_check_unchanged(const char *name, Content planned, Content found,
                                      Error *error);
