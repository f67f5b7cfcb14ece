//! The architectures and the attributes of kernels that only some releases have.

use super::Availability;

#[rustfmt::skip]
const NEW_NAMES: &[(u32, &[&str])] = &[
    (19, &["amdgpu-max-num-workgroups", "nvvm.grid_constant"]),
    (20, &["nvvm.cluster_dim", "sm_100", "sm_100a", "sm_101", "sm_101a", "sm_120", "sm_120a"]),
    (21, &["sm_100f", "sm_101f", "sm_103", "sm_103a", "sm_103f", "sm_120f", "sm_121", "sm_121a", "sm_121f"]),
    (22, &["nvvm.blocksareclusters", "sm_88", "sm_110", "sm_110a", "sm_110f"]),
];

/// The releases that have an architecture, or whose back end reads an attribute. `None` if all do.
pub fn availability(name: &str) -> Option<Availability> {
    NEW_NAMES.iter().find(|(_, names)| names.contains(&name)).map(|&(first, _)| Availability::since(first))
}
