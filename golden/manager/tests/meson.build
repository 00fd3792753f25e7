manager_test_deps = [test_support_dep, manager_mock_dep, threads_dep]
libmanager_rig = static_library('manager-rig', 'rig.c', dependencies: manager_test_deps)

foreach name : ['controller', 'folder', 'packets', 'states', 'transfer']
  test(
    'manager-' + name,
    executable(
      'test_' + name,
      'test_' + name + '.c',
      c_args: '-D_GNU_SOURCE',
      link_with: libmanager_rig,
      link_args: name == 'folder' ? '-Wl,--wrap=pwrite,--wrap=pwrite64,--wrap=unlinkat,--wrap=malloc' : [],
      dependencies: manager_test_deps,
    ),
    env: ['MALLOC_PERTURB_=0'],
    suite: 'manager',
    timeout: 300,
  )
endforeach
