binding_sources = files('binding.c')

# For managers. The provider library compiles the sources in, as it is installed on its own.
binding_manager_sources = binding_sources + files('counter.c')
binding_dep = declare_dependency(
  link_with: static_library(
    'binding',
    binding_manager_sources,
    c_args: '-D_GNU_SOURCE',
    include_directories: golden_include,
  ),
  include_directories: [golden_include, validator_include, fxtlint_include],
)
