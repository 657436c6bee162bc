//! Folding maps coordinates. The sheet is never built.

#[cfg(test)]
mod tests;

use crate::engine::number::Num;

/// Each coordinate on `axis` that is above `at` is mirrored in it.
#[derive(Clone, Debug)]
pub struct Crease {
    pub axis: usize,
    pub at: Num,
}

/// Takes a point through all the creases. It must have each of their axes.
pub fn fold_point(point: &mut [Num], creases: &[Crease]) {
    for Crease { axis, at } in creases {
        if point[*axis] > *at {
            point[*axis] = at - &(&point[*axis] - at);
        }
    }
}

/// Creases of a flat sheet in machine integers, sorted by axis, as the axes fold independently.
pub struct FlatCreases([Vec<i64>; 2]);

impl FlatCreases {
    /// `None` unless each crease is along x or y, at a small int.
    pub fn new(creases: &[Crease]) -> Option<FlatCreases> {
        let mut doubled = [Vec::new(), Vec::new()];
        for crease in creases {
            doubled.get_mut(crease.axis)?.push(crease.at.to_i64()?.checked_mul(2)?);
        }
        Some(FlatCreases(doubled))
    }

    /// `None` if a coordinate outgrows a machine integer.
    #[inline]
    pub fn fold(&self, x: i64, y: i64) -> Option<(i64, i64)> {
        let fold = |coordinate: i64, doubled: &[i64]| {
            doubled.iter().try_fold(coordinate, |c, twice| Some(c.min(twice.checked_sub(c)?)))
        };
        Some((fold(x, &self.0[0])?, fold(y, &self.0[1])?))
    }
}
