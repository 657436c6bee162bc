//! New whole parameters in which a bounded region is as round as it can be made.
//!
//! A long, thin, slanted region can take a search as many steps as its numbers are large. After
//! lattice reduction (Lenstra, Lenstra and Lovász) the last parameters cross it the thin way.

use super::arithmetic::{floor_quotient, mix, quotient};
use super::form::moved;
use super::problem::LinearForm;
use super::region::Region;
use super::simplex::{Relaxed, relax};
use crate::engine::number::Num;
use crate::runtime::limits::{Halt, afford, poll};

/// The same region in new parameters, and each old parameter as a form in them.
pub fn reshape(region: &Region) -> Result<(Region, Vec<LinearForm>), Halt> {
    let count = region.parameters().len();
    let whole: Vec<usize> = (0..count).filter(|i| region.ranges[*i].whole).collect();
    let mut forms: Vec<LinearForm> = (0..count).map(LinearForm::of_unknown).collect();
    if let Some(gram) = inner_products(region, &whole)? {
        let steps = Basis::new(gram)?.reduced()?;
        for (i, old) in whole.iter().enumerate() {
            let terms = whole.iter().zip(&steps).map(|(new, step)| (*new, step[i].clone()));
            forms[*old] = LinearForm::of_terms(terms, Num::ZERO);
        }
    }
    let mut reshaped = Region::new(region.parameters().iter().map(|range| range.whole));
    reshaped.is_empty = region.is_empty;
    for (form, range) in region.forms().zip(&region.ranges) {
        poll()?;
        reshaped.require(form.composed(&forms), range.least.as_ref(), range.greatest.as_ref());
    }
    Ok((reshaped, forms))
}

/// The lower half of the Gram matrix of a step in each of the `whole` parameters. A step is measured
/// by the share of each variable's spread that it crosses, when the rational parameters make up for
/// as much of it as they can. `None` for an empty region.
fn inner_products(region: &Region, whole: &[usize]) -> Result<Option<Vec<Vec<Num>>>, Halt> {
    let Relaxed::Best(mut tableau) = relax(region, &LinearForm::default())? else {
        return Ok(None);
    };
    let mut spreads = Vec::new();
    for (variable, form) in region.forms().enumerate() {
        tableau.push(variable, false)?;
        let least = tableau.value(variable);
        tableau.push(variable, true)?;
        let spread = &tableau.value(variable) - &least;
        let is_whole = region.ranges[variable].whole;
        spreads.push((form, if is_whole { &spread.floor() + &Num::ONE } else { spread }));
    }
    let widest = spreads.iter().map(|(_, spread)| spread).max().cloned().unwrap_or_default();
    // What has no spread at all counts as far thinner than anything else.
    let thinnest =
        spreads.iter().map(|(_, spread)| spread).filter(|spread| !spread.is_zero()).min();
    let hair = thinnest.unwrap_or(&Num::ONE) / &Num::Small(1 << 32);

    let rational = (0..region.parameters().len()).filter(|i| !region.ranges[*i].whole);
    let order: Vec<usize> = whole.iter().copied().chain(rational).collect();
    afford::<Num>(order.len().saturating_mul(2 * order.len()))?;
    let mut gram: Vec<Vec<Num>> = (1..=order.len()).map(|n| vec![Num::ZERO; n]).collect();
    for (form, spread) in &spreads {
        let weight = floor_quotient(&widest, spread.max(&hair)).max(Num::ONE);
        let crossed: Vec<Num> = order.iter().map(|i| &weight * &form.coefficient_of(*i)).collect();
        for (row, a) in gram.iter_mut().zip(&crossed).filter(|(_, a)| !a.is_zero()) {
            poll()?;
            *row = moved(row, a, &crossed);
        }
    }
    eliminate_beyond(&mut gram, whole.len())?;
    Ok(Some(gram))
}

/// Leaves a multiple of the Gram matrix of the first `count` steps, less their parts along the rest.
fn eliminate_beyond(gram: &mut Vec<Vec<Num>>, count: usize) -> Result<(), Halt> {
    let mut divisor = Num::ONE;
    while gram.len() > count
        && let Some(mut last) = gram.pop()
        && let Some(pivot) = last.pop()
    {
        for (row, a) in gram.iter_mut().zip(&last) {
            poll()?;
            for (entry, b) in row.iter_mut().zip(&last) {
                *entry = quotient(&mix(&pivot, entry, &-a, b), &divisor);
            }
        }
        divisor = pivot;
    }
    Ok(())
}

/// A lattice basis with its Gram-Schmidt data, scaled so that all of it is whole.
struct Basis {
    steps: Vec<Vec<Num>>,
    /// `volumes[k]` is the Gram determinant of the first `k` steps.
    volumes: Vec<Num>,
    /// `leans[k][j] / volumes[j + 1]` is how far step `k` leans along orthogonal step `j < k`.
    leans: Vec<Vec<Num>>,
}

impl Basis {
    fn new(gram: Vec<Vec<Num>>) -> Result<Basis, Halt> {
        let count = gram.len();
        let unit = |k| (0..count).map(|i| Num::Small(i64::from(i == k))).collect();
        let mut volumes = vec![Num::ONE];
        let mut leans: Vec<Vec<Num>> = Vec::with_capacity(count);
        for mut row in gram {
            for j in 0..row.len() {
                poll()?;
                for i in 0..j {
                    let other = &leans.get(j).unwrap_or(&row)[i];
                    row[j] =
                        quotient(&mix(&volumes[i + 1], &row[j], &-&row[i], other), &volumes[i]);
                }
            }
            volumes.extend(row.pop());
            leans.push(row);
        }
        Ok(Basis { steps: (0..count).map(unit).collect(), volumes, leans })
    }

    /// Short, nearly orthogonal steps that span the same lattice, the shortest first.
    fn reduced(mut self) -> Result<Vec<Vec<Num>>, Halt> {
        let mut k = 1;
        while k < self.steps.len() {
            poll()?;
            self.straighten(k, k - 1);
            let (lean, volumes) = (&self.leans[k][k - 1], &self.volumes);
            let swapped = quotient(&mix(&volumes[k - 1], &volumes[k + 1], lean, lean), &volumes[k]);
            if &swapped * &Num::Small(10) < &volumes[k] * &Num::Small(9) {
                self.swap(k, swapped);
                k = (k - 1).max(1);
            } else {
                for j in (0..k - 1).rev() {
                    self.straighten(k, j);
                }
                k += 1;
            }
        }
        Ok(self.steps)
    }

    /// Takes the nearest multiple of step `j` off step `k`.
    fn straighten(&mut self, k: usize, j: usize) {
        let (lean, volume) = (&self.leans[k][j], &self.volumes[j + 1]);
        let times = -&floor_quotient(&(&(lean + lean) + volume), &(volume + volume));
        if times.is_zero() {
            return;
        }
        self.leans[k][j] = lean + &(&times * volume);
        self.steps[k] = moved(&self.steps[k], &times, &self.steps[j]);
        for i in 0..j {
            self.leans[k][i] = &self.leans[k][i] + &(&times * &self.leans[j][i]);
        }
    }

    /// Swaps steps `k - 1` and `k`, which makes `volume` the volume of the first `k`.
    fn swap(&mut self, k: usize, volume: Num) {
        self.steps.swap(k - 1, k);
        self.leans.swap(k - 1, k);
        let lean = self.leans[k - 1].remove(k - 1);
        let (old, next) = (&self.volumes[k], &self.volumes[k + 1]);
        for row in &mut self.leans[k + 1..] {
            let was = row[k].clone();
            row[k] = quotient(&mix(next, &row[k - 1], &-&lean, &was), old);
            row[k - 1] = quotient(&mix(&volume, &was, &lean, &row[k]), next);
        }
        self.leans[k].push(lean);
        self.volumes[k] = volume;
    }
}
