//! Determinants by Bareiss's elimination, in which every number is a minor of the matrix.

use super::arithmetic::{common_denominator, mix, quotient};
use crate::engine::number::Num;
use crate::runtime::limits::{Halt, poll};

/// The determinant of a square matrix, given by rows.
pub fn determinant(matrix: &[Vec<Num>]) -> Result<Num, Halt> {
    Ok(Triangle::new(matrix.to_vec())?.map_or(Num::ZERO, |triangle| triangle.determinant()))
}

/// The determinant of a square matrix, and that of the matrix with each column in turn replaced
/// by `right`.
pub fn cramer(matrix: &[Vec<Num>], right: &[Num]) -> Result<(Num, Vec<Num>), Halt> {
    let widened = matrix.iter().zip(right).map(|(row, b)| row.iter().chain([b]).cloned().collect());
    if let Some(triangle) = Triangle::new(widened.collect())? {
        return Ok((triangle.determinant(), triangle.replaced_determinants()?));
    }
    let replaced = (0..matrix.len()).map(|column| {
        let mut replaced = matrix.to_vec();
        for (row, b) in replaced.iter_mut().zip(right) {
            row[column] = b.clone();
        }
        determinant(&replaced)
    });
    Ok((Num::ZERO, replaced.collect::<Result<_, _>>()?))
}

/// A regular matrix after elimination. Entries below the diagonal are stale.
struct Triangle {
    rows: Vec<Vec<Num>>,
    /// The determinant of the rows after they were cleared of fractions and swapped.
    last_pivot: Num,
    /// By how much that multiplied the determinant.
    scale: Num,
}

impl Triangle {
    /// `None` if the square at the left of `rows` is singular.
    fn new(mut rows: Vec<Vec<Num>>) -> Result<Option<Triangle>, Halt> {
        let mut scale = Num::ONE;
        for row in &mut rows {
            poll()?;
            let factor = common_denominator(&*row);
            for entry in row {
                *entry = &*entry * &factor;
            }
            scale = &scale * &factor;
        }
        let mut last_pivot = Num::ONE;
        for k in 0..rows.len() {
            let Some(chosen) = (k..rows.len()).find(|i| !rows[*i][k].is_zero()) else {
                return Ok(None);
            };
            if chosen != k {
                rows.swap(chosen, k);
                scale = -&scale;
            }
            let (above, below) = rows.split_at_mut(k + 1);
            let pivot = &above[k];
            for row in below {
                let factor = -&row[k];
                for (entry, upper) in row.iter_mut().zip(pivot).skip(k + 1) {
                    poll()?;
                    *entry = quotient(&mix(&pivot[k], entry, &factor, upper), &last_pivot);
                }
            }
            last_pivot = pivot[k].clone();
        }
        Ok(Some(Triangle { rows, last_pivot, scale }))
    }

    fn determinant(&self) -> Num {
        &self.last_pivot / &self.scale
    }

    /// Substitutes back from the extra column. By Cramer's rule each division is exact.
    fn replaced_determinants(&self) -> Result<Vec<Num>, Halt> {
        let size = self.rows.len();
        let mut found = vec![Num::ZERO; size];
        for (k, row) in self.rows.iter().enumerate().rev() {
            poll()?;
            let rest = (k + 1..size)
                .fold(&self.last_pivot * &row[size], |rest, j| &rest - &(&row[j] * &found[j]));
            found[k] = quotient(&rest, &row[k]);
        }
        Ok(found.iter().map(|scaled| scaled / &self.scale).collect())
    }
}
