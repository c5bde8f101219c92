fixture(1)

# NAME

fixture - build, sign, verify and rerun AMD GPU test fixtures

# SYNOPSIS

*fixture* _COMMAND_ [_ARGUMENT_...]++
*fixture* _COMMAND_ *--help*++
*fixture --version*

# DESCRIPTION

*fixture* builds the code objects and programs that a manifest describes, to the
same bytes anywhere, and packs them as a signed bundle. Whoever downloads the
bundle checks its signature and digests, recreates what was too large to
publish, and reruns its machine code: on a GPU where there is one, and on the
CPU otherwise.

```
fixture pack gemm.yaml --key ci.key -o gemm.tar.zst
fixture verify gemm.tar.zst --key ci.pub --rebuild --pull
```

Results go to standard output; progress and errors go to standard error. Every
command takes these options. Option names cannot be abbreviated.

*--json*
	Print one JSON object on standard output, also on failure (not *exec*).

*-v*, *--verbose*
	Show more, such as each hipcc command, in a form that can be pasted.

*-h*, *--help*
	Show the command's help.

# COMMANDS

; @MANUAL@
# EXIT STATUS

*0*
	Everything asked for was done and holds.

*1*
	The answer is no: a compile error, a failed check, or a digest that differs
	after a rebuild.

*2*
	Wrong usage, or a malformed manifest, key, run area or binary input.

*3*
	A bundle or an image is not authentic, not intact or not readable as one.

*4*
	It cannot be done here: no toolchain, image, library, sandbox, device or
	disk space; a check that was not run; nothing to compare a rebuild with; a newer
	bundle format.

Where several apply, 3 wins over 1, and 1 over 4. *exec* exits with its
program's status, with 66 in place of 0 if *--sanitize* has findings, or with 125
for a failure of its own. On SIGINT, SIGTERM or SIGHUP, *fixture* ends its
children, cleans up and dies of that signal.

# OUTPUTS

One rule holds for *-o*, *--junit*, *--summary* and a lock. The command exits with
2, and the file stays as it was, if the output would be:

- a key or a lock, by its contents; only *lock* replaces a lock;
- an existing file that is named like a source, a manifest or a lock;
- a file that the command reads, or that its manifest declares or builds, by any
  name or link;
- another of its outputs.

It holds for *--record* too, but for the expected files themselves. *--keep* warns
of such a file, and saves the rest.

A fixture replaces no private key either, and a public key or a lock only if it
is one itself.

An output that is a symbolic link is written through it, but a link at a
fixture's path is replaced. A *program* fixture gets mode 0755, as does a *file*
whose source is executable, and other fixtures get 0644. The umask applies to
every other file. A bundle that is signed in place gains no permission.

A file is written under a temporary name, and renamed once it is whole and as
expected. So after an error, a kill, a full disk or a source that changes, each
path holds its earlier file or the complete new one. After SIGKILL, files
named .fixture-draft-\* and .fixture-scratch-\* may stay beside the output or in
TMPDIR. They disturb no later run and can be deleted; a build removes drafts that
are a day old. Files are not synced, so a power cut can damage the newest.
*verify* notices that, and the next build replaces what was lost.

# JSON

Later versions may add members. They keep the ones here, with their meanings.

```
{"schema": 1, "ok": false,
 "bundle": {"name": "...", "id": "sha256:...",
            "signers": ["SHA256:..."]},
 "fixtures": [{"name": "gemm", "path": "...", "size": 1,
               "sha256": "...", "status": "differs",
               "expected_sha256": "...",
               "causes": [{"kind": "toolchain",
                           "message": "..."}]}],
 "checks": [{"name": "loads", "status": "not-run",
             "reason": "no-device", "message": "...",
             "device": "cpu", "dispatches": 0,
             "unchecked": []}],
 "error": {"message": "..."}}
```

*ok*
	True if the exit status is 0.

*fixtures*, *checks*
	Always there for *build*, *lock*, *test*, *pack*, *sign*, *verify*, *rebuild*
	and *pull*, and empty where the command did not get to any.

*error*
	Present if the command could not finish.

A bundle's *verified*
	False if it was read with no *--key*.

*image*
	The image that a build used, by digest. A *bundle* has the one that its
	record names, and a check the one that it ran in.

A bundle's *source*
	The checkout that *pack --source* named, on the signer's word.

*remedy*
	Where the toolchain was not the recorded one: a *message*, and the *command*
	that uses the right one.

A fixture's *status*
	built, cached, verified, unpublished, reproduced, differs, unpinned where
	there is no digest to compare with, or failed where nothing could be made.
	A failed one has no *size* or *sha256*.

A fixture's *stale*, *message*, *kept*
	Why it had to be built; why it failed, or a note on a digest; and the files
	that were kept for study.

A fixture's *copied*
	True if it was reproduced only by copying or extracting a file that the
	bundle carries, which shows nothing about that file's origin.

A cause's *kind*
	source, library (an input from outside the root), toolchain, command, mount,
	nondeterminism or unknown.

A check's *status*
	passed, failed, not-run, recorded under *--record*, or skipped under *--only*,
	*--skip* or *--device none*.

A check's *reason*
	For failed: output, exit, fault, timeout, hazard, dispatches or loads. For
	not-run: no-device, wrong-target, unsupported, missing-input or host.
	docs/checks.md explains each.

A check's *kind*, *device*, *target*, *seconds*
	run, launch or gemm; where it ran; and for how long.

A check's *stdout*, *stderr*
	The end of each stream, if it did not pass.

*dispatches*, *unchecked*
	Where a device cannot observe loads or dispatches, *dispatches* is null and
	*unchecked* lists those expectations. On a GPU it also has sanitize, if that
	was asked for.

A check's *findings*, *findings_omitted*
	The first is there whenever the check ran under the sanitizer. Each finding
	has a *kind*, a *kernel* unless it is of none, a *message*, a *count* and two
	*sites*. A site has an *instruction* and, given a line table, a *source*. The
	second counts those past the limit, if any. See docs/sanitizer.md.

A check's *recorded*, *kept*
	The files that *--record* and *--keep* wrote for it, if any.

A check's *files*
	The SHA-256 of the manifest and of each input and expected file, by path.

A check's *refused*
	The launches that the CPU device refused, if any.

A check's *simulated*
	True under a wrapper that simulates the GPU, and otherwise absent.

In *--junit*, each fixture and check is a test case. A check that was not run is
an error and not a skip, so that CI cannot show it as a pass. One that was
recorded is a skip.

# ENVIRONMENT

*FIXTURE_CACHE*
	The cache's folder, unless *--cache* is given. The default is
	$XDG_CACHE_HOME/fixture, or ~/.cache/fixture.

*ROCM_PATH*, *ROCM_HOME*
	The ROCm install, unless *--rocm* is given. See docs/toolchains.md.

*HIPBLASLT_TENSILE_LIBPATH*, *ROCBLAS_TENSILE_LIBPATH*
	The folder of a Tensile library, in place of the install's. In an image,
	these and the two above are the image's own.

*HIP_VISIBLE_DEVICES*, *ROCR_VISIBLE_DEVICES*, *CUDA_VISIBLE_DEVICES*
	They narrow the choice of GPUs. An empty one hides the device.

*HSA_OVERRIDE_GFX_VERSION*
	Gives a GPU another target, as it does for the real runtime.

*FIXTURE_PASSPHRASE*
	The passphrase of an encrypted key. See *fixture-bundle*(5).

*FIXTURE_REGISTRY_TOKEN*, *FIXTURE_REGISTRY_USERNAME*, *FIXTURE_REGISTRY_PASSWORD*, *DOCKER_CONFIG*, *SSL_CERT_FILE*
	Credentials and certificates for registries. See docs/registries.md.

*TMPDIR*
	Where bundles are unpacked and checks are run. The default is /tmp.

*NO_COLOR*
	Unless empty, turns colour off. There is none outside a terminal.

# SEE ALSO

*fixture-manifest*(5), *fixture-bundle*(5), *bwrap*(1), *hipcc*(1)

The pages named docs/ are installed in share/doc/fixture.
