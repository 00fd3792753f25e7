# libfxtfuzz: the mutator for other people's targets, with the dictionary and seeds.
fxtfuzz_include = include_directories('include')

# The static library shares a program with the code under test, so these names get its prefix.
inner_names = '''
  change_header_field change_inner_field change_number change_text close_gap copy_field cut_end
  damage_bytes flip_reserved_bit insert_donor_record insert_new_record move_record mutate_trace
  open_gap pick_record remove_record repeat_record resize_record set_size set_word
  starts_big_endian word_at wrap_records
  draw_below draw_number draw_one_in draw_record draw_start draw_words
  fxl_allocate fxl_grow fxl_hash_multiplier fxl_release fxl_shrink fxt_text_append
'''.split()
foreach name : format_names
  inner_names += 'fxl_' + name
endforeach
renames = []
foreach name : inner_names
  renames += '-D@0@=fxtfuzz_@0@_'.format(name)
endforeach

libfxtfuzz = static_library(
  'fxtfuzz',
  mutator_sources,
  encoder_sources,
  layout_sources,
  'for_afl.c',
  'for_callers.c',
  'for_libfuzzer.c',
  '../../golden/text/buffer.c',
  '../../validator/core/memory.c',
  c_args: [renames, unobserved],
  include_directories: fxtfuzz_include,
  dependencies: fuzz_base_dep.partial_dependency(includes: true),
  install: true,
)
install_headers('include/fxtfuzz/mutator.h', subdir: 'fxtfuzz')

# libFuzzer refers to its hooks weakly, which takes nothing out of a library.
fxtfuzz_link_args = ['-Wl,-u,' + (host_machine.system() == 'darwin' ? '_' : '') + 'LLVMFuzzerCustomMutator']
fxtfuzz_dep = declare_dependency(
  link_with: libfxtfuzz,
  link_args: fxtfuzz_link_args,
  include_directories: fxtfuzz_include,
)

fxtfuzz_data = get_option('datadir') / 'fxtlint/fuzz'
install_data('../fxt.dict', install_dir: fxtfuzz_data)

# Each fits libFuzzer's default length of 4096 bytes.
seed_names = '''
  argument-extremes arguments-indexed arguments-inline big-endian buffer-full dialect-empty-strings
  dialect-instant-scope dialect-long-initialization dialect-padding dialect-repeated-magic
  dialect-two-word-process events-indexed events-inline extra-words field-extremes fifteen-arguments
  implicit-provider no-initialization no-provider providers records-indexed records-inline
  redefinition string-lengths unicode unknown-types unsorted
'''.split()
foreach name : seed_names
  install_data('../../golden/archives' / name + '.fxt', install_dir: fxtfuzz_data / 'seeds')
endforeach
