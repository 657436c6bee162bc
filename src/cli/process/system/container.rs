//! The memory limit of Linux's control groups, past which the kernel ends a process unasked.

use std::fs::read_to_string;
use std::path::Path;

pub fn memory_limit() -> Option<u64> {
    least_limit(&read_to_string("/proc/self/cgroup").ok()?, Path::new("/sys/fs/cgroup"))
}

/// Every group above the process's own limits it too. A container may see only the topmost.
fn least_limit(memberships: &str, root: &Path) -> Option<u64> {
    let group_with = |controller| {
        memberships.lines().find_map(|line| {
            let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
            controllers.split(',').any(|it| it == controller).then_some(Path::new(group))
        })
    };
    let (group, root, file) = match group_with("memory") {
        Some(group) => (group, root.join("memory"), "memory.limit_in_bytes"),
        None => (group_with("")?, root.into(), "memory.max"),
    };
    let limit = |group| read_to_string(root.join(group).join(file)).ok()?.trim().parse().ok();
    group.ancestors().filter_map(limit).min()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::least_limit;

    #[test]
    fn the_tightest_group_counts_in_either_version() {
        let root = tempfile::tempdir().unwrap();
        for (file, limit) in [
            ("memory.max", "900\n"),
            ("a/memory.max", "500\n"),
            ("a/b/memory.max", "max\n"),
            ("memory/memory.limit_in_bytes", "700\n"),
        ] {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, limit).unwrap();
        }
        let limit = |memberships| least_limit(memberships, root.path());
        assert_eq!(limit("0::/a/b\n"), Some(500));
        assert_eq!(limit("0::/\n"), Some(900));
        assert_eq!(limit("5:cpu:/a\n4:memory:/docker/unseen\n0::/a\n"), Some(700));
        assert_eq!(limit(""), None);
    }
}
