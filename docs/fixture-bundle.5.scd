fixture-bundle(5)

# NAME

fixture-bundle - the signed archive that *fixture pack* writes

# DESCRIPTION

A bundle is a tar archive of regular files, compressed with zstd. Stock *tar*
unpacks it, and the result is a tree that *fixture build* works on.

```
$ tar -tf saxpy.tar.zst
index.dsse.json
SHA256SUMS
fixture.yaml
fixtures/isa/saxpy.hsaco
kernels/saxpy.hip
```

This page describes format 1. Its members are, in this order:

*index.dsse.json*
	The signed index.

*SHA256SUMS*
	The digests of the members that follow, for *sha256sum -c*.

The files
	The manifest, the declared sources, data and expected files, and the
	published fixtures, at their paths in the root, in byte order. The source of
	an unpublished *extract* or *file* stays out.

Members have mode 0644 or 0755, owner 0 and time 0. The headers are GNU tar's,
which store a name as its bytes in any locale, and any size. Compression is one
zstd frame of level 3 with a checksum.

The same inputs and key give the same bytes, for any number of threads. Another
libzstd may compress differently, so a bundle's *id* is the SHA-256 of its
Statement. The id also outlasts *fixture sign*.

# THE INDEX

The index is a DSSE envelope whose *payloadType* is
application/vnd.in-toto+json. Each of its *signatures* is Ed25519 over

```
DSSEv1 28 application/vnd.in-toto+json LENGTH PAYLOAD
```

where LENGTH counts the payload's bytes, in decimal. A signature's *keyid* is
the key's fingerprint as OpenSSH writes it; one in another form is ignored. It
confers no trust: only the keys given with *--key* count, and one signature by
one of them suffices. Signatures are ordered by *keyid*. Base64 is written in the
standard alphabet, with padding, and is read in the URL-safe one too.

The payload is an in-toto Statement v1 with a SLSA provenance v1 predicate:

```
{"_type": "https://in-toto.io/Statement/v1",
 "subject": [{"name": "SHA256SUMS", "digest": {"sha256": "..."},
              "annotations": {"size": 151, "mode": "0644"}}, ...],
 "predicateType": "https://slsa.dev/provenance/v1",
 "predicate": {
   "buildDefinition": {
     "buildType": "urn:fixture:manifest",
     "externalParameters": {"manifest": "gemm.yaml", "target": "gfx90a"},
     "internalParameters": {"record": {"format": 1, ...}},
     "resolvedDependencies": [{"name": "...", "digest": {"sha256": "..."}}]},
   "runDetails": {"builder": {"id": "urn:fixture:builder"}}}}
```

*subject*
	Every member but the index, in the archive's order.

*record*
	What a lock file holds: every fixture's digest, the unpublished ones too,
	with inputs, commands and toolchain. It has no time, host name or checkout
	path.

*externalParameters*, *resolvedDependencies*
	The manifest, the target, the inputs from outside the root and the
	toolchain's image, repeated from the record for SLSA's tools. Under
	*pack --source* URL@COMMIT, that text is the parameter *source*, and a last
	dependency has the *uri* git+URL and the digest *gitCommit*. Nothing checks
	it against the members.

A reader ignores fields that it does not know. It refuses an authentic bundle
whose record has a higher *format* with exit status 4.

# VERIFICATION

A bundle is read once, from start to end, in memory that does not grow with its
files. Nothing is written before the signature holds. The files are unpacked to
a private folder while they are hashed, and that copy is the one that runs.
Nothing runs, or reaches *--into*, before every digest holds and the archive has
ended properly.

Each of these gives exit status 3, and leaves nothing behind:

- No signature by a key that was named, or another payload, Statement, predicate
  or build type.
- Another name or id than *--name* or *--id* asked for.
- A member that is changed, missing, extra, repeated or out of order, or has
  another size or mode.
- A link, device, pipe, folder or sparse file, or extended attributes.
- In the index, even if signed: a path that is absolute, has "..", "." or a
  control character, or collides with another; a record or SHA256SUMS that
  contradicts the subjects.
- A cut at any point, a missing end marker, or data between or after the
  members. The zeros with which *tar* fills its last 10,240-byte record are no
  data.
- Any other container than one layer of zstd around one tar.

A bundle still verifies after it was recompressed, in one frame or several, or
archived again with ustar, GNU or pax headers. Owners and times are not signed,
and are never applied.

The folder given to *--into* may be absent, be empty, or hold what an earlier run
on the same bundle left there: unchanged members, unpublished fixtures with their
recorded digests, and files kept for study. It may also hold the sources that the
bundle leaves out. Anything else in it is refused with exit status 2.

# VERIFYING WITHOUT FIXTURE

These lines verify _bundle.tar.zst_ under _ci.pub_ and unpack it to _tree_. Stop
at the first that fails. For a bundle with several signatures, put the place of
yours in the third line.

```
tar -xf bundle.tar.zst index.dsse.json
jq -r .payload index.dsse.json | base64 -d >statement.json
jq -r '.signatures[0].sig' index.dsse.json | base64 -d >signature
printf 'DSSEv1 28 application/vnd.in-toto+json %d ' "$(wc -c <statement.json)" >signed
cat statement.json >>signed
openssl pkeyutl -verify -pubin -inkey ci.pub -rawin -in signed -sigfile signature
mkdir tree
tar -xf bundle.tar.zst -C tree
jq -r '.subject[0].digest.sha256 + "  tree/SHA256SUMS"' statement.json | sha256sum -c
(cd tree && sha256sum -c SHA256SUMS)
```

They prove that the listed files are the signed ones. They do not notice an extra
member or a changed mode.

# VERIFYING WITH COSIGN

cosign refuses large files, so let it vouch for SHA256SUMS:

```
mkdir tree
tar -xf bundle.tar.zst -C tree
cosign verify-blob-attestation --key ci.pub --insecure-ignore-tlog --type slsaprovenance1 --signature tree/index.dsse.json tree/SHA256SUMS
(cd tree && sha256sum -c SHA256SUMS)
```

# KEYS

A private key is Ed25519 in PKCS#8, and a public key is a SubjectPublicKeyInfo,
as *fixture keygen* and *openssl genpkey -algorithm ed25519* write them. Wherever
a key is named, *env:*_NAME_ takes its PEM text from that variable, and a shell's
<(_COMMAND_) works too. A source of public keys may hold several, one PEM block
after another, in up to 16 kB. Text between them is ignored, as is a block whose
first line has a # before it.

An encrypted key takes its passphrase from *FIXTURE_PASSPHRASE*. Without that,
it is asked for only if standard input is a terminal and *CI* is not set, and the
question lapses after a minute.

The variables that held a private key or its passphrase are wiped and unset
before anything is built. *pack* refuses a key file that the manifest declares,
or that lies in a system folder or a ROCm install that its compilers see.

*pack* and *sign* also search each member for the signing key, and refuse one that
holds it: as PEM, DER, raw bytes, base64 or hexadecimal, or encrypted as it was
loaded. They do not look into compressed data. Under *--no-sandbox* a compiler
can read all that you can; pack with a throwaway key there, and use
*fixture sign --replace* afterwards.

*sign* verifies a bundle and adds a signature, so a release key can stay off the
build machines. Either key then verifies it. To retire a key, add *--replace*,
and meanwhile give *verify* both keys.

```
fixture sign gemm.tar.zst --key ci.pub --with release.key
fixture sign gemm.tar.zst --key old.pub --with new.key --replace
```

# LIMITS

*pack* refuses to write what a reader would refuse. A reader refuses these before
it unpacks anything.

[[ *What*
:] *Limit*
|  Members
:  100,000
|  Bytes of all members, and so of decompression
:  1 TB
|  Bytes of the index
:  48 MB
|  JSON values in the envelope
:  10,000
|  JSON values in the Statement
:  2,000,000
|  Signatures
:  32
|  Bytes of a path
:  3,000
|  Bytes of one name in a path
:  255
|  Levels of a path
:  128
|  zstd window
:  128 MiB

# SEE ALSO

*fixture*(1), *fixture-manifest*(5)
