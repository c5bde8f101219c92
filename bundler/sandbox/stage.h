/* The tree that one command sees at the mount: its declared files, and nothing else of the root.
 *
 * Open a stage, put files on it, run commands with sandbox_run, and collect what they made. The
 * calls are the same with and without isolation. Paths are relative to the root, and plain. */
#pragma once

#include "base/digest.h"
#include "base/folder.h"
#include "sandbox/claim.h"

typedef struct {
    const char *root;    /* the folder that files come from; absolute, with links resolved */
    const char *mount;   /* where the tree appears, as the working directory */
    const char *scratch; /* the folder to work in; NULL means TMPDIR */
    bool isolated;       /* false under --no-sandbox */
} StageOptions;

typedef struct {
    const char *source; /* absolute, with links resolved */
    const char *path;
} ShownFile;

typedef struct {
    Arena arena;
    StageOptions options;
    Scratch scratch;
    const char *tree; /* the mount's folder, as we see it */
    /* An empty, writable folder outside the tree, for reports and logs of the command. */
    const char *side;        /* as we see it */
    const char *side_inside; /* as the command sees it */
    LIST(ShownFile) shown;
    Strings outputs;   /* of a stage in place: where they are written */
    Strings collected; /* those of them that have their earlier files back */
    Claim claim;       /* without isolation */
} Stage;

/* Start it as `{0}`. Clean-up discards all that the command wrote. */
void Stage_cleanup(Stage *stage);

/* Without isolation the root must be at the mount, or the mount must be an empty folder or one
 * that can be made (else STATUS_UNABLE), and stages that share a mount wait for each other. */
MUST_CHECK bool stage_open(Stage *stage, StageOptions options, Error *error);

/* Puts a copy of a root's file on the stage, with time 0, and describes the bytes that the
 * command will see. A link may not leave the root. */
MUST_CHECK bool stage_copy(Stage *stage, const char *path, Content *content, Error *error);
/* Shows a root's file or folder read-only, at no cost for its size. */
MUST_CHECK bool stage_show(Stage *stage, const char *path, Error *error);
/* Prepares for the command to write `path`. An earlier file of that name in the root stays whole.
 */
MUST_CHECK bool stage_expect(Stage *stage, const char *path, Error *error);

/* Where we find the file that a command names by an absolute path; NULL if it is not on the stage.
 */
const char *stage_source_of(Arena *arena, const Stage *stage, const char *inside);

/* Where we can read an expected output, until clean-up. It is STATUS_NO if the command did not
 * write it, or made a link, a pipe or anything else but a regular file. */
MUST_CHECK bool stage_collect(Stage *stage, const char *path, const char **file, Error *error);
/* The same care for a file in the side folder. `*file` is NULL if there is none. */
MUST_CHECK bool stage_collect_side(Stage *stage, const char *name, const char **file, Error *error);
