damage_ctf_dep = declare_dependency(
  link_with: static_library('damage-ctf', 'layouts.c', 'stream_trial.c', dependencies: [damage_dep, validator_dep]),
  dependencies: [damage_dep, validator_dep],
)
executable('damage-ctf', 'main.c', '../report.c', dependencies: damage_ctf_dep)
