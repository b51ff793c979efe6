# @package _global_
# Li, Wang, Li, Yu and Zhao, with nothing added. In Python: SummarySettings.paper().
features: [F, T, S, L, I]
conjunctions: 5
selection: gain
cutoff: 5
variance: 1.0
avoid_repeats: false
