//! Connected groups of numbered things: the regions of a grid, the components of a graph.

#[cfg(test)]
mod tests;

use crate::runtime::limits::{Halt, afford, poll};

/// A union-find forest in which a parent never comes after its child.
pub struct Groups {
    parents: Vec<usize>,
}

impl Groups {
    /// `count` things, each alone.
    pub fn new(count: usize) -> Groups {
        Groups { parents: (0..count).collect() }
    }

    /// The cells of a grid, numbered in reading order, with neighbours joined if they are `alike`.
    pub fn of_grid<E: From<Halt>>(
        width: usize,
        height: usize,
        diagonal: bool,
        mut alike: impl FnMut(usize, usize) -> Result<bool, E>,
    ) -> Result<Groups, E> {
        afford::<usize>(width * height)?;
        let mut groups = Groups::new(width * height);
        for y in 0..height {
            poll()?;
            for x in 0..width {
                let cell = y * width + x;
                let earlier = [
                    (x > 0).then(|| cell - 1),
                    (y > 0).then(|| cell - width),
                    (diagonal && y > 0 && x > 0).then(|| cell - width - 1),
                    (diagonal && y > 0 && x + 1 < width).then(|| cell - width + 1),
                ];
                for other in earlier.into_iter().flatten() {
                    if alike(cell, other)? {
                        groups.join(cell, other);
                    }
                }
            }
        }
        Ok(groups)
    }

    /// Gives whether they were apart.
    pub fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b)] = a.min(b);
        a != b
    }

    /// The first member of its group.
    pub fn root(&mut self, mut thing: usize) -> usize {
        while self.parents[thing] != thing {
            self.parents[thing] = self.parents[self.parents[thing]];
            thing = self.parents[thing];
        }
        thing
    }

    /// For each thing, the sum of the weights in its group.
    pub fn sums(mut self, weights: &[i64]) -> Vec<i64> {
        let mut sums = vec![0; weights.len()];
        weights.iter().enumerate().for_each(|(thing, weight)| sums[self.root(thing)] += weight);
        (0..weights.len()).map(|thing| sums[self.root(thing)]).collect()
    }

    /// The groups in the order of their first members, each in ascending order.
    pub fn into_members(self) -> Result<Vec<Vec<usize>>, Halt> {
        let mut groups: Vec<Vec<usize>> = Vec::new();
        // Each entry turns from a parent into a group's number, parents first.
        let mut numbers = self.parents;
        for thing in 0..numbers.len() {
            poll()?;
            let parent = numbers[thing];
            if parent == thing {
                numbers[thing] = groups.len();
                groups.push(vec![thing]);
            } else {
                numbers[thing] = numbers[parent];
                groups[numbers[thing]].push(thing);
            }
        }
        Ok(groups)
    }
}
