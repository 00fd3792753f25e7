conform_provider_dep = declare_dependency(
  link_with: static_library(
    'conform-provider',
    'adapter.c',
    'archive.c',
    'audit.c',
    'cases.c',
    'cases_buffer.c',
    'cases_names.c',
    'cases_restart.c',
    'cases_session.c',
    'channel.c',
    'command.c',
    'fifo.c',
    'trial.c',
    c_args: '-D_GNU_SOURCE',
    dependencies: [conform_model_dep, binding_dep, validator_dep],
  ),
  compile_args: '-DHAS_PROVIDER_COMMAND',
  dependencies: [binding_dep, validator_dep],
)

provider_adapter_exe = executable(
  'fxt-provider-adapter',
  'fxttrace_adapter.c',
  dependencies: fxttrace_dep,
)
