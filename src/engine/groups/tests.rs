use proptest::prelude::any;
use proptest::{prop_assert_eq, proptest};

use super::Groups;
use crate::engine::seeded;
use crate::runtime::limits::Halt;

fn flood(count: usize, joined: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for first in 0..count {
        if groups.iter().any(|group| group.contains(&first)) {
            continue;
        }
        let mut group = vec![first];
        while let Some(next) =
            (0..count).find(|b| !group.contains(b) && group.iter().any(|&a| joined(a, *b)))
        {
            group.push(next);
        }
        group.sort_unstable();
        groups.push(group);
    }
    groups
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn regions_are_what_a_flood_fill_finds(
        (width, height) in (0..7_usize, 0..7_usize),
        cells in proptest::collection::vec(0..3_u8, 36),
        diagonal in any::<bool>(),
    ) {
        let expected = flood(width * height, |a, b| {
            let (dx, dy) = ((a % width).abs_diff(b % width), (a / width).abs_diff(b / width));
            cells[a] == cells[b] && if diagonal { dx.max(dy) == 1 } else { dx + dy == 1 }
        });
        let alike = |a: usize, b: usize| Ok::<_, Halt>(cells[a] == cells[b]);
        let groups = Groups::of_grid(width, height, diagonal, alike).unwrap();
        prop_assert_eq!(groups.into_members().unwrap(), expected);
    }

    #[test]
    fn components_are_what_a_flood_fill_finds(
        edges in proptest::collection::vec((0..14_usize, 0..14_usize), 0..14),
    ) {
        let mut groups = Groups::new(14);
        for &(a, b) in &edges {
            groups.join(a, b);
        }
        let expected = flood(14, |a, b| edges.contains(&(a, b)) || edges.contains(&(b, a)));
        prop_assert_eq!(groups.into_members().unwrap(), expected);
    }
}
