fixture-manifest(5)

# NAME

fixture-manifest - the YAML file that says what *fixture* builds and checks

# EXAMPLE

```
schema: 1
name: consan-gemm
root: ..
target: gfx950
fixtures:
  gemm:
    path: fixtures/isa/consan_gemm_f32.hsaco
    publish: false
    tensile: {library: hipblaslt, type: SS, transpose: NT}
  loader:
    path: fixtures/bin/consan_gemm_load
    program:
      source: kernels/consan_load.hip
      defines:
        OBJECT: {path_of: gemm}
checks:
  loads:
    run: {program: loader}
    expect: {loads: [gemm]}
```

*fixture init* writes a manifest to start from, and *fixture list* checks one
without building it. For completion in an editor, start the file with
"# yaml-language-server: $schema=PATH/manifest.schema.json".

# SYNTAX

A manifest is one YAML document in UTF-8, or in UTF-16 with a byte-order mark.
Anchors, aliases and merge keys (<<) work. An unknown or repeated key is an
error, with exit status 2 and the file, line and column.

A value means what its key takes, however YAML would type it. So a fixture may
be named "no", and a define of 010 reaches the compiler as 010. Whole numbers
are decimal, or hexadecimal after 0x. Targets and fixed words, such as NT or
gpu, may be in any letter case.

# TOP LEVEL

*schema* (required)
	1. A higher number is refused, with the advice to upgrade.

*name* (required)
	The bundle's name, which *--name* is compared with.

*about*
	Text for the bundle's page. Fixtures and checks may have one too.

*root*
	The folder that paths are relative to: "." (the default, this file's
	folder), "..", "../.." and so on. No other spelling is taken, since it would
	not hold in another checkout or in an unpacked bundle.

*mount*
	Where the root appears to compilers and checks, as their working directory.
	The default is /build. It gets into the bytes of what is compiled. It may
	not be, hold or lie in /usr, /bin, /sbin, /lib, /lib32, /lib64, /libx32,
	/etc, /boot, /dev, /proc, /sys, /opt/rocm or /run/fixture. It may lie in
	/tmp or /var, but not be one of them.

*target* (required)
	A target id, such as gfx950 or gfx90a:xnack-, or a list of them: see
	TARGETS. *--target* replaces it.

*sanitize*
	The default of each check's *sanitize*.

*toolchain*
	*image* names the container image that holds the toolchain: a registry's
	reference, or oci:DIR[:TAG] or docker-archive:FILE with a path from the
	root. A tag will do, since the record holds the digest. Without it, or with
	none, this machine's install is used. *--image* takes its place.

	The other keys say what the toolchain must be, or the build stops with exit
	status 4. *clang* is a major version. *assembles* lists instructions that
	its assembler must accept for each target, each as text or as a mapping of
	*instruction* and *flags*.

*fixtures* (required), *checks*
	Mappings by name. A name holds no slash or control character, and starts
	with neither "-" nor ".".

x-ANYTHING
	Ignored. It is a place for anchors.

# PATHS

A path is relative to the root, uses "/", and may not leave the root by ".." or
by a link. It holds no backslash or control character, and no component
named .git.

No two fixtures share a path, no fixture has the path of a source or of an
expected file, and no path is the folder of another. The manifest, its lock,
index.dsse.json and SHA256SUMS are taken.

## Folders, patterns and other fixtures

A path names a file, except in *inputs* and in the *source* of a program or a
kernel. There an item is one of:

A file
	It wins over a pattern that is spelled the same.

A folder
	Every file below it. "." is the root, so keep caches, bundles and other
	manifests' fixtures out of that.

A pattern, in quotes
	\*, ? and [...] match within a name, and a whole \*\* matches any number of
	folders, as in "src/\*\*/\*.hpp". A folder that matches is taken whole.

{*path_of*: FIXTURE}
	That fixture, which is built first and is seen at its path. A cycle is an
	error.

A folder or a pattern gives its files in byte order, and must give at least one.
The record lists each, so one that is added or removed makes the fixture stale.
It leaves out:

- a name that starts with a dot, unless the pattern spells the dot, and .git
- the manifest, its locks, its fixtures, their .differs files, and the source of
  an unpublished *extract* or *file*
- pipes, devices, links to nothing, and a link back to a folder above it

Any other link is followed, and must stay in the root. A private key among the
files stops the build and *pack*, unless the manifest also names that very file.

# TARGETS

```
target: [gfx942, gfx950]
fixtures:
  scale:
    path: out/{target}/scale.hsaco
    kernel: {source: "asm/{target}/scale.s"}
```

Under a list, even of one, a fixture with {target} in its path is built for each
target, and named NAME@TARGET. {target} stands for that target in all its
values. Inside {...} or [...], YAML needs such a value in quotes. A *target* of
its own narrows the list for that fixture, and it takes no *sha256* for several.

Any other fixture is built once, and may not use {target}. A program then holds
every target. A *kernel*, *tensile* or *extract* needs a *target* of its own,
unless the list has only one.

A check runs as NAME@TARGET for each target of its program or object, on a GPU
of that target or else on the CPU device. It may use {target} in any value.

In a fixture or check for one target, NAME means NAME@TARGET. On the command
line it means them all.

*--target* T makes the list [T], so that a program holds T alone, and the lock
is x.T.lock. Where all targets are recorded already it changes no fixture, and
only keeps the fixtures and checks for T. That is so for a bundle. It is also so
for *rebuild*, and for *build* and *test* under *--locked*, if T is in the list
and there is no x.T.lock.

# FIXTURES

A fixture has these keys, and exactly one of the six kinds below. Fixtures may
stand in any order.

*path* (required)
	Where it is built.

*publish*
	With false, a bundle holds its digest and recipe but not its bytes, nor the
	source of an *extract* or a *file*. The default is true.

*sha256*
	The digest that it must have.

*target*
	Its own target, which *--target* leaves alone. A program or a command may
	have a list.
	For a program or a kernel the key may also stand beside *source*.

## program

*program* builds a host program with exactly this command:

```
hipcc --offload-arch=TARGET FLAGS... -DNAME=VALUE... SOURCE... -o PATH
```

*source* (required)
	An item as under PATHS, or a list of them. Of a folder or a pattern, the
	files that end in .hip, .cu, .cpp, .cxx, .cc, .c, .s, .S or as the pattern
	does are compiled, each once. The others are inputs.

*inputs*
	A list of all else that the compiler may read from the root. It sees no
	other file.

*flags*
	A list with one argument in each item. {*path_of*: FIXTURE} is that
	fixture's absolute path under the mount, and makes it an input. So a shared
	library is linked.

*defines*
	A mapping from a macro's name to one of the values below.

	A plain value is passed as written. Nothing at all gives -DNAME.

	{*string*: TEXT} is a C string that holds exactly TEXT, whatever is in it.

	{*path_of*: FIXTURE} is a C string with that fixture's absolute path under
	the mount.

	{*relative_path_of*: FIXTURE} is a C string with its path from this
	fixture's folder. Checks start at the mount, not there, so the program must
	join it to the folder of /proc/self/exe. It then runs wherever it is
	unpacked.

	The last two put FIXTURE before this one in the build, but the compiler does
	not see it. A cycle is an error.

## kernel

*kernel* runs the same command with --genco, and unbundles the result to a bare
code object. It has the keys of a program, with one source and one target.
*compile_as* names another path for -o. Newer clangs hash the command line into
the object, so this reproduces one that a script compiled to a temporary name.

A source that ends in .s, or in .S to be preprocessed, is assembled and linked
by the clang behind hipcc. A .S also gets -nogpulib before its flags, which may
not hold -target or -mcpu. Files for .include and .incbin go in *inputs*, and
are sought from the root and under -I.

```
clang -target amdgcn-amd-amdhsa -mcpu=TARGET FLAGS... -DNAME=VALUE... SOURCE -o PATH
```

## What hipcc cannot pass on

hipcc hands its arguments to a shell. Whatever would not arrive as typed is
refused:

- a fixture's path, or *compile_as*, that holds $, ` or ", or starts with - or @
- a source that starts with - or @
- a flag, source or plain define that is empty, holds a line break, ends in .a
  or .lo, or has --genco or --amdhsa-code-object-version= inside it
- the flags that keys stand for: -o, --offload-arch and their other spellings
- @FILE and -Wl,@FILE

## command

*command* runs any program where a compiler would run: at the mount, with no
network. It must write the fixture's path, whose folder exists. All else that it
writes is thrown away. The fixture is executable if it leaves the file so.

*argv* (required)
	The program and its arguments, each text or {*path_of*: FIXTURE}. No shell
	reads them; for one, write [sh, -c, LINE]. A name is sought in hipcc's
	folder, /usr/bin and /bin. A file of the root is ./NAME, and must be among
	the inputs.

*inputs*
	A list of all that it may read from the root.

*tools*
	A list of the further programs that it starts, such as [cmake, ninja], so
	that the record identifies them. docs/building.md says what else it does.

*env*
	A mapping of variables, with values as in *argv*. It may not set PATH,
	TMPDIR or CC_PRINT_...

## tensile

*tensile* takes a code object from an installed Tensile library, by the rules of
that library's loader.

*library* (required)
	hipblaslt or rocblas.

*type*, *transpose*
	The data type, by default SS, and NN, NT, TN or TT, by default NT.

*chip_id*, *cu_count*
	The device to choose for, such as 0x75a0 and 256. This machine's GPU is
	never asked.

## extract and file

*extract* takes the target's code object out of an offload bundle, a program, or
a shared or static library. Where several fit, *index* chooses among them, from 0.
*file* copies a file. Both need a *source*, which is one of:

PATH
	A file in the root.

{*rocm*: PATH}
	A file in the ROCm install.

{*env*: VARIABLE, *path*: PATH}
	A file under the folder that the variable names. It is read only under
	*--allow-env* VARIABLE, so that a manifest from elsewhere cannot read your
	files.

The last two cannot leave their folder either, and are recorded by name and
digest.

# CHECKS

A check has these keys, and exactly one of the three kinds below.

*needs*
	any (the default), or gpu for a check that the CPU device must not run.
	HSA_TOOLS_LIB in *env* implies gpu, since the CPU device loads no hooks.

*tags*
	A list of words for *--only* and *--skip*. A check that needs a GPU also has
	the tag gpu.

*timeout*
	In seconds. The default is 300.

*sanitize*
	If true, the CPU device looks for races, missing waits and uninitialized
	values, and a finding fails the check. The default is the manifest's, or
	else false. See docs/sanitizer.md.

*compute_units*
	How many the CPU device reports, by default 32. A GPU keeps its own.

*expect*
	What must come of it. Its keys depend on the kind.

The *expect* of a *run* or a *launch* takes these two besides its own:

*fault*
	If true, the check passes only if a kernel faults, traps or fails an
	assertion. That ends the program, so it excludes *exit*, *reference* and
	*buffers*.

*findings*
	A list of race, wait and uninitialized. The sanitizer must find each of these
	kinds, and no other. It implies *sanitize*.

Each kind takes *env*, a mapping of variables for the process that it starts. A
value is text, or {*path_of*: FIXTURE}.

A check sees only the files that it names, at the mount. They are read-only; new
files may be written, and are thrown away. It names a fixture by its name, by
*path_of*, or by giving its path as an argument, an input or a buffer's file.
The fixtures whose paths are compiled into that one come with it, and so do the
shared libraries that it names by *path_of*: those built with -shared, or named
as a .so.

## run

*run* starts a program.

*program* (required)
	A fixture of the kind program, file or command.

*args*
	A list. Each item is text, or {*path_of*: FIXTURE}.

*inputs*
	A list of the data that it reads, with items as under PATHS.

Its *expect* takes:

*exit*
	The exit status. The default is 0.

*dispatches*
	The least number of kernels that it must launch.

*loads*
	A list of the fixtures that it must load.

*stdout*, *stderr*
	{*file*: PATH} for the whole output, or {*contains*: TEXT}.

*reference*
	{*file*: PATH, *abs*: A, *rel*: R} for a .reference_output file of LLVM's
	test suite. A number passes within either tolerance. Both default to 0.
	docs/checks.md says how the rest is compared.

*files*
	A mapping from the path of a file that the program must write to what it must
	hold, as for a launch's *buffers*. Its folder is made for it. *sha256* is of
	the whole file.

## launch

*launch* runs one kernel, with no host program.

*object*, *kernel* (required)
	A fixture that is a code object, and the kernel's symbol in it.

*grid*, *block* (required)
	One to three numbers each: workgroups, and work-items in a workgroup.

*shared*
	Bytes of dynamic LDS.

*args*
	The kernel's arguments in order, as scalars and buffers.

A scalar is {TYPE: NUMBER}, with one of *i8*, *u8*, *i16*, *u16*, *i32*, *u32*,
*i64*, *u64*, *f16*, *bf16*, *f32* and *f64*. A float is rounded once, to the
nearest. {*bytes*: HEX} passes any other value, such as a structure, with its
bytes in memory's order.

A buffer is {*buffer*: NAME} with one of *file*, *size* (in bytes) and *count*
(in elements of its *type*). Its type is one of the scalars', or an 8-bit float:
e4m3 or e5m2 as on gfx950 and gfx12, or e4m3fnuz or e5m2fnuz as on gfx942.
Without a file it is zeroed, or filled by *random*: SEED. That is SplitMix64,
with one draw x for each element, little-endian. An integer takes the low bits.
A float of precision p is (x >> (64 - p)) / 2^p, where p is 3 for e5m2, 4 for
e4m3, 8 for bf16, 11 for f16, 24 for f32 and 53 for f64.

A file named \*.npy is one of NumPy's arrays, and gives a buffer its type and
count. Any other file is plain bytes. docs/checks.md has the details.

Its *expect* takes *buffers*, a mapping from a buffer's name to {*sha256*: HEX},
or to {*file*: PATH} with *type*, *abs* and *rel* as above. The type defaults to
the buffer's, or else the .npy file's.

## gemm

*gemm* launches kernels of a Tensile object, and compares each with a product
that it computes on the host. It takes no *expect*. docs/gemm.md says which
kernels run, and how.

*object*, *m*, *n*, *k* (required)
	The fixture, and the sizes.

*transpose*
	The layout. It defaults to that of a *tensile* object.

*batch*
	How many products, by default 1.

*kernel*
	A shell pattern that the kernels' names must match.

*count*
	How many kernels to run: a number, by default 1, or all. With none that fits,
	the check does not pass.

# SHARDS

*--shard* I/N deals the checks to the N shards in turn, in the manifest's order.
It deals the fixtures that no other needs in the same way, and each takes along
those that it needs. So the split is the same on every machine.

# LIMITS

Input past a limit is refused as soon as the limit is reached.

|[ The file
:[ 16 MiB
|  Values in it, keys included
:  600,000
|  The same with aliases written out, and again for all targets
:  2,000,000, and 62 MB of text
|  A list of targets
:  64
|  Files from one folder or pattern
:  50,000, of which 2,000 sources
|  The same in all, counted at each use
:  200,000, from 1,000,000 names
|  A command's *argv*, *tools* and *env*
:  1,000 items each
|  Text that path_of stands for, in all
:  16 MiB
|  Nesting
:  32 levels
|  One value
:  64 KiB
|  Fixtures, checks and anchors
:  50,000 each
|  A name
:  200 bytes
|  A path
:  3,000 bytes and 128 levels, 255 bytes for each
|  A check's tags
:  64, of 200 bytes each
|  Files that a check expects
:  1,024
|  Compute units
:  1,024
|  A timeout
:  one week
|  A gemm's batch
:  65,535
|  A launch
:  1,024 arguments, 1,024 work-items in a block
|  A buffer
:  1 TiB
|  A side of a gemm
:  1,048,576

# SEE ALSO

*fixture*(1), *fixture-bundle*(5)
