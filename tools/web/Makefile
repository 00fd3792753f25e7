# Builds the page into $(OUT)/site. `tools/dev web` installs what this needs, and runs it from the root.
OUT = build-web
ZLIB = build-sources/zlib
ZSTD = build-sources/libzstd
SITE = $(OUT)/site

# The parser's speed is the page's; the rest is compiled for size.
FAST = $(wildcard validator/fxt/accept/*.c validator/fxt/decode/*.c validator/fxt/timeline/*.c validator/targets/*.c) \
	$(addprefix validator/fxt/, checker.c loop.c)
OURS = $(sort $(FAST) \
	$(filter-out validator/fxt/tests/%, $(wildcard validator/fxt/*.c validator/fxt/*/*.c)) \
	$(filter-out %/ahead.c %/temporary.c, $(wildcard validator/input/*.c)) \
	$(wildcard validator/core/*.c validator/format/*.c validator/json/output*.c) \
	$(addprefix validator/, readers/fxt.c readers/observer.c readers/readers.c \
		apitrace/reader.c provider/buffer.c records/reading.c) \
	$(addprefix golden/text/, keys.c people.c print_value.c) \
	$(addprefix tools/common/, emitter.c escape.c globs.c nearest.c system.c terminal.c time_text.c) \
	$(addprefix tools/fxtlint/, check.c policy.c report_json.c report_parts.c github/digest.c) \
	$(wildcard tools/fxtlint/expectations/*.c tools/web/engine/*.c) \
	tools/fxttool/recover/changes.c)
LIBRARIES = $(addprefix $(ZLIB)/, adler32.c crc32.c inffast.c inflate.c inftrees.c zutil.c) \
	$(wildcard $(ZSTD)/lib/decompress/*.c) \
	$(addprefix $(ZSTD)/lib/common/, entropy_common.c error_private.c fse_decompress.c xxhash.c zstd_common.c)
objects = $(patsubst %.c,$(OUT)/objects/%.o,$(1))

CLANG = clang --target=wasm32-wasi -msign-ext
OPTIMISE = -Os
$(call objects,$(FAST) $(LIBRARIES)): OPTIMISE = -O2
$(call objects,$(LIBRARIES)): FLAGS = -w -mbulk-memory -DZSTD_TRACE=0 -DZSTD_NO_INLINE -DHUF_FORCE_DECOMPRESS_X1 \
	-DZSTD_FORCE_DECOMPRESS_SEQUENCES_SHORT
$(call objects,$(OURS)): FLAGS = -std=c11 -Wall -Wextra -Wconversion -Werror -D_POSIX_C_SOURCE=200809L \
	-DFXL_HAVE_ZLIB -DFXL_HAVE_ZSTD -isystem $(ZLIB) -isystem $(ZSTD)/lib \
	$(addprefix -I, validator validator/include golden tools tools/fxtlint)
# Or unknown data would get a hint about a missing library, which a visitor cannot act on.
$(call objects,validator/core/sniff.c): FLAGS += -DFXL_HAVE_BROTLI
EXPORTS = $(shell grep -ow 'web_[a-z_]*' tools/web/engine/engine.h)

PAGE = $(patsubst tools/web/page/%,$(SITE)/%,\
	$(filter-out %/tsconfig.json %/types.js, $(wildcard tools/web/page/*.* tools/web/page/*/*.*)))
EXAMPLES = $(addprefix $(SITE)/examples/, clean.fxt faulty-writer.fxt damaged.fxt lost-in-perfetto.fxt)

site: $(PAGE) $(EXAMPLES) $(SITE)/engine.wasm $(SITE)/licenses.txt
.PHONY: site
.DELETE_ON_ERROR:

$(OUT)/objects/%.o: %.c tools/web/Makefile
	@mkdir -p $(@D)
	$(CLANG) $(OPTIMISE) $(FLAGS) -MMD -MP -c $< -o $@

# The stack comes first, so that its overflow traps. The memory may grow as far as 32 bits reach.
$(SITE)/engine.wasm: $(call objects,$(OURS) $(LIBRARIES))
	@mkdir -p $(@D)
	$(CLANG) -mexec-model=reactor -Wl,--strip-all,--stack-first,-z,stack-size=524288,--max-memory=4294967296 \
		$(EXPORTS:%=-Wl,--export=%) $^ -o $@

$(SITE)/%: tools/web/page/%
	install -D -m 644 $< $@

$(SITE)/examples/clean.fxt: golden/archives/showcase.fxt
	install -D -m 644 $< $@
$(SITE)/examples/faulty-writer.fxt: corpus/fxt/error-writer-blob-size-in-name-ref.fxt
	install -D -m 644 $< $@
$(SITE)/examples/lost-in-perfetto.fxt: corpus/targets/warning-perfetto-slice-order.fxt
	install -D -m 644 $< $@

# What a crash may leave: a block that was never written, and an end in the middle of a record.
$(SITE)/examples/damaged.fxt: golden/archives/showcase.fxt tools/web/Makefile
	@mkdir -p $(@D)
	head -c 13300 $< >$@
	dd if=/dev/zero of=$@ bs=512 seek=15 count=2 conv=notrunc status=none

$(SITE)/licenses.txt: $(ZLIB)/LICENSE $(ZSTD)/LICENSE $(wildcard /usr/share/doc/wasi-libc/copyright)
	@mkdir -p $(@D)
	{ echo 'engine.wasm holds parts of zlib, Zstandard and wasi-libc. Their terms follow.'; \
		for file in $^; do printf '\n\n'; cat "$$file"; done; } >$@

-include $(patsubst %.o,%.d,$(call objects,$(OURS) $(LIBRARIES)))
