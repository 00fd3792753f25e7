plain_provider_exe = executable(
  'plain-provider',
  'plain_engine.c',
  'plain_provider.c',
  dependencies: binding_dep,
)

foreach name : ['faults', 'runs']
  test(
    'conform-provider-' + name,
    executable(
      'test_provider_' + name,
      'test_provider_' + name + '.c',
      c_args: [
        '-DFXTCONFORM="@0@"'.format(fxtconform_exe.full_path()),
        '-DADAPTER="@0@"'.format(provider_adapter_exe.full_path()),
        '-DPLAIN="@0@"'.format(plain_provider_exe.full_path()),
      ],
      include_directories: conformance_include,
      dependencies: test_support_dep,
    ),
    depends: [fxtconform_exe, provider_adapter_exe, plain_provider_exe],
    env: conform_test_env,
    suite: 'conformance',
    timeout: 300,
  )
endforeach
